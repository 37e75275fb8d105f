description = "The error for an import to the source of a move has no unfilled placeholder."
upstream    = ["hashicorp/terraform#33220"]
requires    = "terraform >= 1.5 || tofu"

plan "import" {
  expect {
    error { detail = not(containing("%q")) }
  }

  # Measured on Terraform 1.5.7, and gone in 1.7.5.
  known_bug "terraform < 1.7" {
    error {
      summary = "Cannot import to a move source"
      detail  = containing("%q")
    }
  }
}

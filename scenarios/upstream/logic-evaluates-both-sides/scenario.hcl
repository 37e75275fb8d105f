description = "The right side of || may fail when the left side is true."
upstream    = ["hashicorp/terraform#24128"]

plan "evaluate" {
  expect {
    output "result" { planned = true }
  }

  # A limitation more than a defect.
  # Changelogs: lifted in Terraform 1.12.0 and OpenTofu 1.10.0.
  known_bug "terraform < 1.12 || tofu < 1.10" {
    error {
      summary = "Invalid function argument"
      detail  = containing("must not be null")
    }
  }
}

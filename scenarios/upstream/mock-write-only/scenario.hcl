description = "A mock provider plans null for a write-only attribute."
upstream    = ["hashicorp/terraform#36824"]
requires    = "terraform >= 1.11"

provider "hashicorp/house" {
  resource "house_attic" {
    attribute "code" { write_only = true }
  }
}

command "test" {
  args = ["test"]

  expect {
    stdout = containing("1 passed, 0 failed")
  }

  # Changelog: fixed in 1.11.4.
  known_bug "terraform < 1.11.4" {
    error {
      summary = "Provider produced invalid plan"
      detail  = containing("write-only")
    }
  }
}

description = "A write-only attribute of any type takes a null that has a type."
requires    = "terraform >= 1.11 || tofu >= 1.11"

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "code" {
      type       = any
      write_only = true
    }
  }
}

plan "create" {
  expect {
    resource "box_crate.a" { action = "create" }
  }

  known_bug "tofu" {
    error {
      summary = "Provider produced invalid plan"
      detail  = containing("does not match config value")
    }
  }
}

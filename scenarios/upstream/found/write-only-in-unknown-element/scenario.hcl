description = "An object that has a write-only attribute may be unknown in a list."
requires    = "terraform >= 1.11 || tofu >= 1.11"

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "locks" {
      nesting = "list"
      attribute "name" {}
      attribute "code" { write_only = true }
    }
  }
}

plan "create" {
  expect {
    resource "box_crate.a" { action = "create" }
  }

  known_bug {
    error { detail = containing("write-only attribute") }
  }
}

description = "Labelled blocks may have both a write-only attribute and one of any type."
requires    = "terraform >= 1.11 || tofu >= 1.11"

provider "hashicorp/box" {
  resource "box_crate" {
    block "shelf" {
      nesting = "map"
      attribute "extra" { type = any }
      attribute "code" { write_only = true }
    }
  }
}

plan "create" {
  expect {
    resource "box_crate.a" { action = "create" }
  }

  known_bug "terraform" {
    error {
      summary = "Provider produced invalid plan"
      detail  = containing("not a map type")
    }
  }
}

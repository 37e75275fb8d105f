description = "A set with computed members one level down settles."
upstream    = ["hashicorp/terraform#32536", "hashicorp/terraform#32563"]

provider "hashicorp/box" {
  resource "box_crate" {
    accepts_proposed = true

    attribute "shelves" {
      nesting = "set"
      attribute "item" {
        attribute "name" {}
        attribute "serial" {
          optional = true
          computed = true
        }
      }
    }
  }
}

apply "create" {
  expect {
    replan {
      changes { empty = true }
    }
  }

  # Changelog: fixed in 1.4.0.
  known_bug "terraform < 1.4" {
    replan {
      resource "box_crate.a" { action = "update" }
    }
  }
}

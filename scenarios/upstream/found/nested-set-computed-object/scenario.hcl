description = "A set settles though its elements have a nested object that is left to the provider."

provider "hashicorp/box" {
  resource "box_crate" {
    accepts_proposed = true

    attribute "items" {
      nesting = "set"
      attribute "name" {}
      attribute "status" {
        optional = true
        computed = true
        attribute "serial" { computed = true }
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

  known_bug {
    replan {
      resource "box_crate.a" { action = "update" }
    }
  }
}

description = "A set settles though its elements have a computed set."

provider "hashicorp/box" {
  resource "box_crate" {
    accepts_proposed = true

    attribute "items" {
      nesting = "set"
      attribute "name" {}
      attribute "zones" {
        type     = set(string)
        optional = true
        computed = true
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

  # Measured on Terraform 1.5.7, and not on 1.3.9. Engines choose not to pair the elements of a set in a set, but here
  # the inner one is not configured at all.
  known_bug "terraform >= 1.5.7 || tofu" {
    replan {
      resource "box_crate.a" { action = "update" }
    }
  }
}

description = "A data source that is left until apply has unknown, not null, for what it will compute in a set."

provider "hashicorp/box" {
  data "box_search" {
    attribute "items" {
      nesting = "set"
      attribute "name" {}
      attribute "serial" {
        optional = true
        computed = true
      }
    }
  }
}

apply "read" {
  expect {
    resource "data.box_search.a" { planned = { items = [{ name = unknown(), serial = unknown() }] } }
  }

  known_bug {
    error {
      summary = "Provider produced inconsistent final plan"
      detail  = containing("does not correlate with any element")
    }
  }
}

description = "A data source whose blocks have an attribute of any type can be left until apply."

provider "hashicorp/box" {
  data "box_search" {
    block "filter" {
      attribute "value" { type = any }
    }
  }
}

plan "defer" {
  expect {
    resource "data.box_search.a" { action = "read" }
  }

  known_bug {
    crash { message = containing("ProposedNew only supports object-typed values") }
  }
}

description = "A declared identity is stored, and imports the object."
requires    = "terraform >= 1.12"

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "name" { required = true }
    attribute "zone" { default = "north" }

    identity {
      attributes = { name = string, zone = string }
      optional   = ["zone"]
    }
  }
}

apply "create" {
  expect {
    resource "box_crate.a" { identity = { name = "a", zone = "north" } }
  }
}

import "by_identity" {
  address  = "box_crate.a"
  identity = { name = "a" }
}

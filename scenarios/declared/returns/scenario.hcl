description = "A scenario sets what plan, apply, read and import return."

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "name" {}
    attribute "zone" { computed = true }
    attribute "status" { computed = true }

    plan   = { zone = "north" }
    apply  = { status = "pending" }
    import = { name = "found", zone = "north" }
  }

  data "box_zones" {
    attribute "names" {
      type     = list(string)
      computed = true
    }
    read = { names = ["north", "south"] }
  }
}

apply "create" {
  expect {
    resource "box_crate.a" {
      planned = { zone = "north", status = unknown() }
      applied = { status = "pending" }
    }
    output "zones" { planned = ["north", "south"] }
  }
}

apply "ready" {
  provider "hashicorp/box" {
    resource "box_crate" { read = { status = "ready" } }
  }
  mode = "refresh-only"

  expect {
    resource "box_crate.a" { applied = { status = "ready" } }
  }
}

import "another" {
  address = "box_crate.a"
  id      = "other"
  method  = "command"
  verify  = false
  settles = false

  expect {
    resource "box_crate.a" { applied = { id = "other", name = "found" } }
  }
}

plan "gone" {
  provider "hashicorp/box" {
    resource "box_crate" { read = null }
  }

  expect {
    resource "box_crate.a" { action = "create" }
  }
}

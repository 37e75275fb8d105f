description = "tfcoremock's objects are files: one that is there can be imported but not created, and can drift."

apply "exists" {
  expect {
    error {
      summary = "failed to write resource"
      detail  = containing("already exists")
    }
  }
}

import "adopt" {
  address = "tfcoremock_simple_resource.a"
  id      = "old"
  method  = "command"

  expect {
    resource "tfcoremock_simple_resource.a" { applied = { integer = 7 } }
  }
}

plan "drifted" {
  provider "hashicorp/tfcoremock" {
    drift "tfcoremock_simple_resource" { set = { integer = 8 } }
  }

  expect {
    resource "tfcoremock_simple_resource.a" { prior = { integer = 8 } }
    file "objects/old.json" { content = containing("\"8\"") }
  }
}

destroy "delete" {
  expect {
    file "objects/old.json" { absent = true }
  }
}

description = "A stand-in applies a stranger's configuration offline, with what its schema cannot tell added here."

provider "example/cloud" {
  stand_in = "cloud.schema.json"

  resource "cloud_server" {
    attribute "image" { requires_replace = true }
    attribute "size" { default = "small" }
    attribute "address" { applied = "10.0.0.7" }
    block "disk" { computed = true }
  }
}

variables = { image = "one", tags = {} }

apply "create" {
  expect {
    resource "cloud_server.a" {
      planned = { size = "small", zone = not_null(), ports = unknown() }
      applied = { address = "10.0.0.7", ports = [{ number = 1, state = not_null() }], disk = sized(1) }
    }
  }
}

apply "tag" {
  variables = { tags = { team = "a" } }

  expect {
    resource "cloud_server.a" {
      action  = "update"
      planned = { id = same_as("create"), ports = same_as("create"), disk = same_as("create") }
    }
  }
}

import "again" {
  address = "cloud_server.a"
  method  = "command"
}

plan "replace" {
  variables = { image = "two", tags = { team = "a" } }

  expect {
    resource "cloud_server.a" { replace_paths = ["image"] }
  }
}

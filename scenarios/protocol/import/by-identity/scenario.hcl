description = "An identity is stored beside the state, and imports the object with its optional part left out."
requires    = "terraform >= 1.12 || tofu >= 1.12"

apply "create" {
  expect {
    call "GetResourceIdentitySchemas" {}
    resource "corner_user.a" {
      identity = { team = "main", name = "new" }
    }
  }
}

import "again" {
  address  = "corner_user.a"
  identity = { name = "new" }

  expect {
    call "ImportResourceState" {
      request = { id = "", identity = { team = null, name = "new" } }
    }
    resource "corner_user.a" {
      identity = { team = "main", name = "new" }
    }
  }
}

description = "A variable and an import id are built from what an earlier step applied."

apply "create" {}

import "again" {
  address = "corner_thing.a"
  method  = "command"
  id      = from("create", "corner_thing.a", "id")
}

plan "given" {
  variables = {
    earlier = {
      id    = from("create", "corner_thing.a", "id")
      label = "named ${from("create", "corner_thing.a", "name")}"
    }
  }

  expect {
    output "earlier" {
      planned = { id = same_as("create", "corner_thing.a", "id"), label = "named a" }
    }
  }
}

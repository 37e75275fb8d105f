description = "Defaults inside a set of blocks settle, and a change to one element leaves the others alone."
upstream    = ["hashicorp/terraform-plugin-framework#783"]

apply "create" {
  variables = { metric = 5 }
}

apply "back_to_the_default" {
  variables = { metric = null }

  expect {
    resource "corner_custom.a" {
      action = "update"
      planned = {
        route = [
          { via = "192.0.2.1", zone = "Main", metric = 100, id = not_null() },
          { via = "192.0.2.1", zone = "Edge", metric = 100, id = not_null() },
          { via = "192.0.2.2", zone = "Main", metric = 100, id = unknown() },
        ]
      }
    }
  }
}

description = "In a dynamic value nothing is converted, so 80 becoming \"80\" is a change."

apply "number" {
  variables = { port = 80 }
}

plan "string" {
  variables = { port = "80" }

  expect {
    resource "corner_manifest.app" {
      action  = "update"
      prior   = { "object.port" = 80 }
      planned = { "object.port" = "80" }
    }
  }
}

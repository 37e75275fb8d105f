description = "An update may add attributes, drop them, and turn a primitive into an object."

apply "create" {
  variables = { spec = { port = 80, legacy = true } }
}

apply "reshape" {
  variables = { spec = { port = { number = 80 }, hosts = ["a"] } }

  expect {
    resource "corner_manifest.app" {
      action = "update"
      prior  = { "object.spec" = { port = 80, legacy = true } }
      applied = {
        "object.spec" = typed(object({ port = object({ number = number }), hosts = tuple([string]) }), anything())
      }
    }
  }
}

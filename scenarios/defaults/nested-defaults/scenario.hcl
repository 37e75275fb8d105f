description = "Defaults apply from the outside in, to the variable's own default too, and never merge with a given object."

apply "nothing-given" {
  expect {
    resource "corner_echo.seen" {
      applied = {
        value = { tls = { on = false, ciphers = { bits = 256 } } }
        type  = "object({ tls = object({ ciphers = object({ bits = number }), on = bool }) })"
      }
    }
  }
}

apply "empty-object-given" {
  variables = { site = { tls = {} } }

  expect {
    resource "corner_echo.seen" {
      action = "update"
      applied = {
        value = { tls = { on = true, ciphers = { bits = 256 } } }
        type  = same_as("nothing-given")
      }
    }
  }
}

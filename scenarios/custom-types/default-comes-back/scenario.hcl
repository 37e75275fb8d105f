description = "Taking a value out of the configuration plans its default, not its prior value."

apply "set" {
  variables = { address = "192.0.2.7" }
}

plan "unset" {
  expect {
    resource "corner_custom.a" {
      action  = "update"
      planned = { address = "2001:DB8:0:0:0:0:0:1" }
    }
  }
}

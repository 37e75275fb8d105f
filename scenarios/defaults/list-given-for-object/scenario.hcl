description = "A list given for an object with nested defaults is an ordinary type error."
upstream    = ["hashicorp/terraform#32752", "hashicorp/hcl#594"]

plan "object" {
  variables = { kiln = { door = {} } }

  expect {
    resource "corner_echo.seen" {
      planned = { value = { door = { hinge = "left" } }, type = "object({ door = object({ hinge = string }) })" }
    }
  }
}

plan "list" {
  variables = { kiln = [{ door = {} }] }

  expect {
    error {
      summary = "Invalid value for input variable"
      detail  = containing("object required")
    }
  }

  known_bug "terraform >= 1.3.8, < 1.4.1" {
    crash { message = containing("interface {} is int, not string") }
  }
}

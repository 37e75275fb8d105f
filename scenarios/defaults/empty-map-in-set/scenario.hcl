description = "An empty map that is given and one that is a default have the same type, so both can be in one set."
upstream    = ["hashicorp/terraform#36247", "zclconf/go-cty#198", "opentofu/opentofu#2371"]

apply "send" {
  variables = { barns = [{ name = "east", stalls = {} }, { name = "west" }] }

  expect {
    resource "corner_echo.seen" {
      applied = {
        value = [{ name = "east", stalls = {} }, { name = "west", stalls = {} }]
        type  = "set(object({ name = string, stalls = map(object({ note = string })) }))"
      }
    }
  }

  known_bug "terraform < 1.10.4 || tofu < 1.10" {
    error {
      summary = "Invalid value for input variable"
      detail  = containing("element types must all match")
    }
  }
}

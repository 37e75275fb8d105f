description = "The null for an omitted object has the same type as the object given beside it in a set."
upstream    = ["zclconf/go-cty#140"]

apply "send" {
  variables = { kites = [{ span = 1, tail = { colour = "red", bows = 3 } }, { span = 2 }] }

  expect {
    resource "corner_echo.seen" {
      applied = {
        value = [{ span = 1, tail = { colour = "red", bows = 3 } }, { span = 2, tail = null }]
        type  = "set(object({ span = number, tail = object({ bows = number, colour = string }) }))"
      }
    }
  }
}

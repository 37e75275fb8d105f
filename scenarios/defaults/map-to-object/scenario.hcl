description = "A map of strings converts to an object whose omitted attribute no string could fill."
upstream    = ["zclconf/go-cty#139"]

apply "send" {
  expect {
    resource "module.shelf.corner_echo.seen" {
      applied = {
        value = { title = "oak", finish = null }
        type  = "object({ finish = object({ coats = number }), title = string })"
      }
    }
  }
}

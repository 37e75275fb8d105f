description = "An unknown map of strings converts to an object whose optional attribute is a list."
upstream    = ["zclconf/go-cty#175"]

apply "send" {
  expect {
    resource "module.shelf.corner_echo.seen" {
      planned = { value = [unknown(), { title = "elm", knots = ["small"] }] }
      applied = {
        value = [{ title = "oak", knots = null }, { title = "elm", knots = ["small"] }]
        type  = "list(object({ knots = list(string), title = string }))"
      }
    }
  }

  known_bug "terraform < 1.8" {
    error { summary = "Invalid value for input variable" }
  }
}

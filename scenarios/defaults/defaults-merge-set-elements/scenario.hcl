description = "Set elements that are equal once their defaults are in become one."

apply "send" {
  variables = {
    rules = [{ host = "a" }, { host = "a", port = "80" }, { host = "a", port = null }, { host = "a", port = 81 }]
  }

  expect {
    resource "corner_echo.seen" {
      applied = {
        value = [{ host = "a", port = 80 }, { host = "a", port = 81 }]
        type  = "set(object({ host = string, port = number }))"
      }
    }
  }
}

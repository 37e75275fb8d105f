description = "Each position of a tuple has defaults of its own."

apply "send" {
  variables = { pair = [{}, {}] }

  expect {
    resource "corner_echo.seen" {
      applied = {
        value = [{ port = 80 }, { port = "https" }]
        type  = "tuple([object({ port = number }), object({ port = string })])"
      }
    }
  }
}

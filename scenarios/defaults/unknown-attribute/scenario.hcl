description = "An unknown attribute gets no default at plan, while its siblings do; it gets one at apply if it turns out null."

apply "send" {
  expect {
    resource "module.takes.corner_echo.seen" {
      planned = { value = { name = unknown(), note = unknown(), port = 80 } }
      applied = {
        value = { name = same_as("send", "corner_thing.seed", "id"), note = "none", port = 80 }
        type  = "object({ name = string, note = string, port = number })"
      }
    }
  }
}

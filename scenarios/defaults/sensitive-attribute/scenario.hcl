description = "A sensitive input gets its defaults and conversion, and the mark stays just where it was."

apply "send" {
  expect {
    resource "module.part.corner_echo.seen" {
      planned = { value = { password = sensitive("1234"), port = all_of(22, not(sensitive(22))) } }
      applied = { type = "object({ password = string, port = number })" }
    }
    resource "module.whole.corner_echo.seen" {
      planned = { value = sensitive({ password = "1234", port = 22 }) }
      applied = { type = "object({ password = string, port = number })" }
    }
  }
}

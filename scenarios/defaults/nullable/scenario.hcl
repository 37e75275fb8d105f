description = "A null argument stays a typed null, unless `nullable = false` puts the completed default in its place."

apply "send" {
  expect {
    resource "module.takes.corner_echo.seen" {
      applied = {
        value = { loose = null, strict = { port = 80 } }
        type  = "object({ loose = object({ port = number }), strict = object({ port = number }) })"
      }
    }
  }
}

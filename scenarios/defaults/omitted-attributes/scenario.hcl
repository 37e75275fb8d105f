description = "An optional attribute that is omitted or null takes its default, or a null of its own type."

row "omitted" {
  given = { name = "web" }
  seen  = { name = "web", port = 80, note = null }
}

row "null" {
  given = { name = "web", port = null, note = null }
  seen  = { name = "web", port = 80, note = null }
}

row "zero-and-empty-are-values" {
  given = { name = "web", port = 0, note = "" }
  seen  = { name = "web", port = 0, note = "" }
}

row "converted-and-trimmed" {
  given = { name = 7, port = "8080", note = true, surplus = 1 }
  seen  = { name = "7", port = 8080, note = "true" }
}

apply "send" {
  variables = { listener = row.given }

  expect {
    resource "corner_echo.seen" {
      applied = { value = row.seen, type = "object({ name = string, note = string, port = number })" }
    }
  }
}

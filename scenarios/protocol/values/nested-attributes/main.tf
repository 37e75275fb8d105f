resource "corner_nested" "full" {
  single = { name = "a" }
  list   = [{ name = "b", secret = "s" }, {}]
  set    = [{ name = "c" }]
  map    = { key = { name = "d" } }
}

resource "corner_nested" "empty" {
  single = {}
  list   = []
  set    = []
  map    = {}
}

resource "corner_nested" "null" {}

resource "corner_nested" "unknown" {
  list = [for _ in split("-", corner_nested.null.id) : { name = "e" }]
}

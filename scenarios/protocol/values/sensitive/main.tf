resource "corner_types" "a" {
  secret = "by the schema"
  string = sensitive("by the configuration")
  map    = { open = "in plain sight", closed = sensitive("in a map") }
  set    = [1, sensitive(2)]
}

resource "corner_blocks" "a" {
  list {
    name   = "x"
    secret = "in a block"
  }
}

moved {
  from = corner_thing.a
  to   = corner_types.a
}

resource "corner_types" "a" {}

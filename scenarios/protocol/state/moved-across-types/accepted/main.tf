moved {
  from = corner_thing.a
  to   = corner_user.a
}

resource "corner_user" "a" {
  name = "promoted"
}

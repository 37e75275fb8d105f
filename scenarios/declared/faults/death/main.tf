resource "corner_thing" "a" {
  name = "a"
}

resource "corner_thing" "b" {
  name  = "b"
  value = corner_thing.a.id
}

resource "corner_slow" "a" {
  milliseconds = 600000
}

resource "corner_thing" "after" {
  name = corner_slow.a.id
}

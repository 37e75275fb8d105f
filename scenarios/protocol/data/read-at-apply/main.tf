resource "corner_thing" "a" {}

data "corner_echo" "unknown" {
  value = corner_thing.a.id
}

data "corner_echo" "waiting" {
  value      = 1
  depends_on = [corner_thing.a]
}

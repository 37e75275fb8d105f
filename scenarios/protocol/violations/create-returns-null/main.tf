resource "corner_thing" "a" {}

resource "corner_thing" "lamp" {}

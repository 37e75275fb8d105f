resource "corner_thing" "dice" {}

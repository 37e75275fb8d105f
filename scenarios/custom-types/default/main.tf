resource "corner_custom" "a" {}

resource "corner_fallible" "a" {}

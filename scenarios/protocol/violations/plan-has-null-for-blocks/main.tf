resource "corner_blocks" "a" {}

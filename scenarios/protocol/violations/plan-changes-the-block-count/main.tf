resource "corner_blocks" "a" {
  pair {}
}

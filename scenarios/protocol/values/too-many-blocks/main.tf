resource "corner_blocks" "a" {
  pair {}
  pair {}
  pair {}
}

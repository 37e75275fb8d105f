resource "box_crate" "a" {
  keys = ["one"]
}

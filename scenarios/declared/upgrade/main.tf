resource "box_crate" "a" {
  size = 3
  tag  = "a"
}

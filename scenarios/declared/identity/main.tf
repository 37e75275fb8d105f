resource "box_crate" "a" {
  name = "a"
}

resource "box_crate" "a" {
  shelf "top" {}
}

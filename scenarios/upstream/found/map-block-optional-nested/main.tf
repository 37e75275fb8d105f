resource "box_crate" "a" {
  shelf "top" {
    item {}
  }
  shelf "bottom" {}
}

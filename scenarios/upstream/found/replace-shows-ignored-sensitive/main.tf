resource "box_crate" "a" {
  name = "one"
}

resource "box_crate" "a" {
  litres = 3
  tag    = ["a"]
}

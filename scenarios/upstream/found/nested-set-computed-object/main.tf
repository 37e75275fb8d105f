resource "box_crate" "a" {
  items = [{ name = "one" }]
}

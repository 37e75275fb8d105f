resource "box_crate" "a" {
  shelves = [
    { item = { name = "one" } },
    { item = { name = "two" } },
  ]
}

resource "box_crate" "a" {
  title = "a"
}

moved {
  from = corner_thing.a
  to   = box_crate.a
}

resource "box_crate" "a" {
  content = tostring(null)
}

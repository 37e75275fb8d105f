resource "box_crate" "a" {
  code = tostring(null)
}

resource "box_crate" "a" {
  disks = { a = null, b = { size = "large" } }
}

resource "box_crate" "a" {
  code = "sesame"

  lifecycle {
    ignore_changes = all
  }
}

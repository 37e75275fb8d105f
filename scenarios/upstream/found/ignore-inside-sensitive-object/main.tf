resource "box_crate" "a" {
  shelf = {}

  lifecycle {
    ignore_changes = [shelf.name]
  }
}

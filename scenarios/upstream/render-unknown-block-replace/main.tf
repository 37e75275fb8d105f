variable "known" {}

resource "corner_thing" "source" {
  count = var.known ? 0 : 1
}

resource "box_crate" "a" {
  dynamic "shelf" {
    for_each = split(",", var.known ? "one" : corner_thing.source[0].id)
    content {
      name = shelf.value
    }
  }
}

resource "corner_thing" "source" {}

resource "box_crate" "a" {
  dynamic "shelf" {
    for_each = split(",", corner_thing.source.id)
    content {
      name = shelf.value
    }
  }
}

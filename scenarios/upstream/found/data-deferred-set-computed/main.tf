resource "corner_thing" "source" {}

data "box_search" "a" {
  items = [{ name = corner_thing.source.id }]
}

resource "corner_thing" "reader" {
  value = data.box_search.a.items
}

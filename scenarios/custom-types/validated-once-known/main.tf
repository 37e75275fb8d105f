resource "corner_thing" "source" {}

resource "corner_custom" "a" {
  address = corner_thing.source.id
}

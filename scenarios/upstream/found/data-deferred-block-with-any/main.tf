resource "corner_thing" "source" {}

data "box_search" "a" {
  filter {
    value = corner_thing.source.id
  }
}

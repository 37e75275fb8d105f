resource "corner_thing" "source" {}

resource "box_crate" "a" {
  locks = [corner_thing.source.id == "" ? { name = "one" } : { name = "two" }]
}

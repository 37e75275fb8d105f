variable "name" {}

resource "box_crate" "a" {}

resource "corner_thing" "b" {
  name  = var.name
  value = try(box_crate.a.metadata[0].revision, 0)
}

variable "place" {}

resource "corner_thing" "source" {}

locals {
  later = corner_thing.source.id == "" ? { value = "one" } : { value = "two" }
}

resource "box_crate" "a" {
  typed  = var.place == "typed" ? local.later : null
  nested = var.place == "nested" ? local.later : null
}

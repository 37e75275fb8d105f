variable "name" {}
variable "lock" {}

resource "box_crate" "a" {
  name = var.name
  lock = var.lock
}

resource "corner_thing" "reader" {
  value = box_crate.a.lock
}

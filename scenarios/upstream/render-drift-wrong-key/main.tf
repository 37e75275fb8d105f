variable "content" {}
variable "name" {}

resource "box_crate" "a" {
  content = var.content
}

resource "corner_thing" "b" {
  name  = var.name
  value = [try(box_crate.a.content[0], null), try(box_crate.a.content["a"], null)]
}

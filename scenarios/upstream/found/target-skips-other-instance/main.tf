variable "name" {
  type = string
}

resource "corner_thing" "shelf" {
  count = 2
  name  = var.name
}

resource "corner_thing" "book" {
  name = corner_thing.shelf[0].id
}

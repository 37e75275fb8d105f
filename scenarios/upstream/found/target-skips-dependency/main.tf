variable "name" {
  type = string
}

resource "corner_thing" "shelf" {
  name = var.name
}

resource "corner_thing" "book" {
  name = corner_thing.shelf.id
}

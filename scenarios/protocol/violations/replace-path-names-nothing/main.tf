variable "name" {
  type = string
}

resource "corner_thing" "a" {
  name = var.name
}

variable "name" {
  type = string
}

resource "corner_private" "a" {
  name = var.name
}

variable "image" {
  type = string
}

resource "corner_thing" "server" {
  count = startswith(var.image, "ami-") ? 1 : 0
  name  = var.image
}

output "image" {
  value = corner_thing.server[0].name
}

variable "earlier" {
  type    = any
  default = null
}

resource "corner_thing" "a" {
  name = "a"
}

output "earlier" {
  value = var.earlier
}

variable "expires" {
  type = string
}

resource "corner_custom" "a" {
  expires = var.expires
}

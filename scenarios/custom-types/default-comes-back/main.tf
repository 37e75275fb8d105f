variable "address" {
  type    = string
  default = null
}

resource "corner_custom" "a" {
  address = var.address
}

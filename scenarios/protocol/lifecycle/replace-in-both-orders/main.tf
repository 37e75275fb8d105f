variable "key" {
  type = string
}

resource "corner_fallible" "usual" {
  name = "usual"
  key  = var.key
}

resource "corner_fallible" "careful" {
  name = "careful"
  key  = var.key

  lifecycle {
    create_before_destroy = true
  }
}

variable "key" {
  type = string
}

resource "corner_fallible" "a" {
  key = var.key

  report {
    during  = "delete"
    summary = "Still in use"
  }

  lifecycle {
    create_before_destroy = true
  }
}

variable "strict" {
  type = bool
}

resource "corner_legacy" "a" {
  name   = "Mixed"
  strict = var.strict
}

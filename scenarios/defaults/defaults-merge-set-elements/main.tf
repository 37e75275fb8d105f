variable "rules" {
  type = set(object({ host = string, port = optional(number, 80) }))
}

resource "corner_echo" "seen" {
  value = var.rules
}

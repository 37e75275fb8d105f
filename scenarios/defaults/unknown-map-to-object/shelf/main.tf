variable "boards" {
  type = list(object({ title = string, knots = optional(list(string)) }))
}

resource "corner_echo" "seen" {
  value = var.boards
}

variable "slots" {
  type = map(object({ v = optional(any, "text") }))
}

resource "corner_echo" "seen" {
  value = var.slots
}

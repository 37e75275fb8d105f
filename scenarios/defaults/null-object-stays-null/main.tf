variable "kites" {
  type = map(object({
    tail = optional(object({ colour = string, bows = optional(number, 2) }))
  }))
}

resource "corner_echo" "seen" {
  value = var.kites
}

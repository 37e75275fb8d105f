variable "kites" {
  type = set(object({
    span = number
    tail = optional(object({ colour = string, bows = optional(number) }))
  }))
}

resource "corner_echo" "seen" {
  value = var.kites
}

variable "tails" {
  type = set(object({ colour = string, bows = optional(number) }))
}

resource "corner_echo" "seen" {
  value = var.tails
}

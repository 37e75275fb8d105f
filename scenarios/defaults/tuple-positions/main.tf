variable "pair" {
  type = tuple([
    object({ port = optional(number, 80) }),
    object({ port = optional(string, "https") }),
  ])
}

resource "corner_echo" "seen" {
  value = var.pair
}

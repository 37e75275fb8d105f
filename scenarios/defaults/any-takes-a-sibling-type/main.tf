variable "racks" {
  type = list(object({
    pegs = optional(list(map(any)), [])
  }))
}

resource "corner_echo" "seen" {
  value = var.racks
}

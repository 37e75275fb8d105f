variable "gardens" {
  type = set(object({
    plot = string
    beds = set(object({
      crop = string
      rows = optional(number, 4)
    }))
  }))
}

resource "corner_echo" "seen" {
  value = var.gardens
}

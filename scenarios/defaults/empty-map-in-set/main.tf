variable "barns" {
  type = set(object({
    name   = string
    stalls = optional(map(object({ note = optional(string) })), {})
  }))
}

resource "corner_echo" "seen" {
  value = var.barns
}

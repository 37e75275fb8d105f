variable "listener" {
  type = object({
    name = optional(string, "unnamed")
    note = optional(string, "none")
    port = optional(number, 80)
  })
}

resource "corner_echo" "seen" {
  value = var.listener
}

variable "listener" {
  type = object({
    name = string
    port = optional(number, 80)
    note = optional(string)
  })
}

resource "corner_echo" "seen" {
  value = var.listener
}

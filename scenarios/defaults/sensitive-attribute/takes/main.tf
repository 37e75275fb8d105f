variable "login" {
  type = object({
    password = string
    port     = optional(number, 22)
  })
}

resource "corner_echo" "seen" {
  value = var.login
}

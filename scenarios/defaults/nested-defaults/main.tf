variable "site" {
  default = {}
  type = object({
    tls = optional(object({
      on      = optional(bool, true)
      ciphers = optional(object({ bits = optional(number, 256) }), {})
    }), { on = false })
  })
}

resource "corner_echo" "seen" {
  value = var.site
}

variable "x" {
  type = object({
    name = string
    port = optional(number, 80)
    note = optional(string)
    tls  = optional(object({ on = optional(bool, true) }), {})
  })
}

output "o" {
  value = jsonencode(var.x)
}

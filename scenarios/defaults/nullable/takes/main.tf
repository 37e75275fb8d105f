variable "loose" {
  type    = object({ port = optional(number, 80) })
  default = {}
}

variable "strict" {
  type     = object({ port = optional(number, 80) })
  default  = {}
  nullable = false
}

resource "corner_echo" "seen" {
  value = { loose = var.loose, strict = var.strict }
}

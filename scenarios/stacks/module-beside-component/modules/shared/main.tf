variable "listener" {
  type = object({ name = string, port = optional(number, 80) })
}

variable "label" {
  type    = string
  default = "fallback"
}

output "o" {
  value = jsonencode({ listener = var.listener, label = var.label })
}

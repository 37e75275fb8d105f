variable "boards" {
  type = list(object({ knots = optional(any, 0) }))
}
output "boards" { value = var.boards }

variable "boards" {
  type = map(object({ knots = optional(any, [1]) }))
}
output "boards" { value = var.boards }

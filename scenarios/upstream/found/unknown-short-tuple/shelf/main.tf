variable "boards" {
  type = set(object({ knots = optional(tuple([any, bool])) }))
}
output "boards" { value = var.boards }

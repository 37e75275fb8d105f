variable "boards" {
  type = list(object({ knot = optional(object({ size = optional(string) })) }))
}
output "boards" { value = var.boards }

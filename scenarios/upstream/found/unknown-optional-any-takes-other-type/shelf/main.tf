variable "boards" {
  type = list(object({ wood = optional(any, "oak") }))
}
output "boards" { value = var.boards }

variable "boards" {
  type = map(object({
    width = optional(number, null)
    knot  = optional(object({ size = optional(number, 2), depth = optional(number) }), { size = 0, depth = 0 })
  }))
}
output "boards" { value = var.boards }

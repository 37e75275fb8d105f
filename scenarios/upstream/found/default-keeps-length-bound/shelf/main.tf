variable "board" {
  type = object({ knots = optional(map(number), {}) })
}
output "board" { value = var.board }

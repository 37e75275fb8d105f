variable "board" {
  type = object({ grain = optional(any), knots = optional(any, null) })
}
output "board" { value = var.board }

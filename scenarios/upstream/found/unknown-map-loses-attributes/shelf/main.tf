variable "board" {
  type = object({ knot = optional(object({ size = string }), { size = "small" }), width = number })
}
output "size" { value = var.board.knot.size }

variable "board" {
  type = object({ knots = optional(map(object({ marks = optional(any, ["a"]), size = any })), { first = null }) })
}
output "board" { value = var.board }

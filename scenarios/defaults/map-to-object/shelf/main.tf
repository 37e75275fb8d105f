variable "board" {
  type = object({
    title  = string
    finish = optional(object({ coats = number }))
  })
}

resource "corner_echo" "seen" {
  value = var.board
}

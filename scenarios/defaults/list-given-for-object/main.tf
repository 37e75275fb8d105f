variable "kiln" {
  type = object({
    door = object({ hinge = optional(string, "left") })
  })
}

resource "corner_echo" "seen" {
  value = var.kiln
}

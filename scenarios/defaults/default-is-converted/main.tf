variable "pool" {
  default = {}
  type = object({
    size  = optional(number, "3")
    zones = optional(set(string), ["b", "a", "b"])
    tags  = optional(map(string), { tier = 1 })
  })
}

resource "corner_echo" "seen" {
  value = var.pool
}

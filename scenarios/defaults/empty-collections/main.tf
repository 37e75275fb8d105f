variable "empty" {
  type = object({
    list = list(object({ n = optional(number, 1) }))
    set  = set(object({ n = optional(number, 1) }))
    map  = map(object({ n = optional(number, 1) }))
  })
}

resource "corner_echo" "seen" {
  for_each = toset(["list", "set", "map"])
  value    = var.empty[each.key]
}

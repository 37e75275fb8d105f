variable "length" {
  type = number
}

# The payload is the prefix and five bytes of framing.
resource "corner_refined" "long" {
  prefix = join("", [for _ in range(var.length) : "a"])
}

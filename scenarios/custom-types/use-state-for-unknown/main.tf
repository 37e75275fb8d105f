variable "alias" {
  type = string
}

resource "corner_custom" "a" {
  aliases = [var.alias]
}

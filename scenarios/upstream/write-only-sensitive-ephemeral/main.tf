variable "key" {
  default   = "open-sesame"
  sensitive = true
  ephemeral = true
}

resource "box_safe" "a" {
  key = var.key
}

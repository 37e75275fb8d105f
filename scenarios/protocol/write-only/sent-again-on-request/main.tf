variable "password" {
  type      = string
  ephemeral = true
}

variable "revision" {
  type = number
}

resource "corner_vault" "a" {
  password = var.password
  revision = var.revision
}

variable "name" {
  type = string
}

variable "owner" {
  type = string
}

resource "corner_custom" "a" {
  name = var.name

  owner {
    name = var.owner
  }
}

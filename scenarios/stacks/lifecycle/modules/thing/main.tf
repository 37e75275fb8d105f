terraform {
  required_providers {
    corner = { source = "hashicorp/corner" }
  }
}

variable "x" {
  type = string
}

resource "corner_thing" "t" {
  name = var.x
}

output "o" {
  value = corner_thing.t.name
}

terraform {
  required_providers {
    box = { source = "acme/box" }
  }
}

variable "name" {}
variable "size" {}
variable "label" {}

provider "box" {
  region = "north"
}

resource "box_crate" "a" {
  name   = var.name
  size   = var.size
  label  = var.label
  policy = jsonencode({ a = 1 })

  rule {
    port = 80
  }
  rule {
    port     = 53
    protocol = "udp"
  }
  shelf "top" {
    load = [2, "kg"]
  }
}

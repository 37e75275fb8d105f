terraform {
  required_providers {
    corner = { source = "hashicorp/corner" }
  }
}

variable "size" {
  type = number
}

resource "corner_thing" "named" {
  name = "configured"
}

resource "corner_drift" "rename" {
  type   = "corner_thing"
  target = corner_thing.named.id
  set    = { name = "drifted" }
}

resource "corner_thing" "lost" {}

resource "corner_drift" "lose" {
  type   = "corner_thing"
  target = corner_thing.lost.id
  delete = true
}

resource "terraform_data" "counted" {
  count            = var.size
  triggers_replace = var.size
}

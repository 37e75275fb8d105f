terraform {
  required_providers {
    box = { source = "acme/box" }
  }
}

resource "box_crate" "a" {}

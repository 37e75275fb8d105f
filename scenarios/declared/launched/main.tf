terraform {
  required_providers {
    box = {
      source  = "acme/box"
      version = "~> 5.2"
    }
  }
}

resource "box_crate" "a" {
  name = "a"
}

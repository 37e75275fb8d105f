terraform {
  required_providers {
    corner = { source = "hashicorp/corner" }
  }
}

resource "corner_thing" "seed" {}

resource "corner_deferred" "t" {
  defer = corner_thing.seed.id == ""
}

terraform {
  required_providers {
    corner = { source = "hashicorp/corner" }
  }
}

resource "corner_user" "a" {
  team = "other"
  name = "new"
}

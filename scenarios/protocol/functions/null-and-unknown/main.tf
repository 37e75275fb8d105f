terraform {
  required_providers {
    corner = { source = "hashicorp/corner" }
  }
}

resource "corner_thing" "a" {}

output "allowed" {
  value = provider::corner::describe("ami-${corner_thing.a.id}")
}

output "not_allowed" {
  value = provider::corner::echo_string(corner_thing.a.id)
}

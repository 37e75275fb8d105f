terraform {
  required_providers {
    corner = { source = "hashicorp/corner" }
  }
}

resource "corner_deferred" "t" {
  value = "a"
}

output "o" {
  value = corner_deferred.t.value
}

terraform {
  required_providers {
    corner = { source = "hashicorp/corner" }
  }
}

resource "corner_deferred" "now" {
  value = "a"
}

resource "corner_deferred" "later" {
  defer = true
}

output "o" {
  value = corner_deferred.now.value
}

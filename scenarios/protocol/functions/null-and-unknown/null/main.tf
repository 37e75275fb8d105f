terraform {
  required_providers {
    corner = { source = "hashicorp/corner" }
  }
}

output "not_allowed" {
  value = provider::corner::echo_string(null)
}

terraform {
  required_providers {
    corner = { source = "hashicorp/corner" }
  }
}

output "typed" {
  value = provider::corner::describe(tostring(null))
}

output "untyped" {
  value = provider::corner::describe(null)
}

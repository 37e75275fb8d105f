terraform {
  required_providers {
    corner = { source = "hashicorp/corner" }
  }
}

output "results" {
  value = {
    none     = provider::corner::divide(100)
    some     = provider::corner::divide(100, 5, 2)
    expanded = provider::corner::divide([100, 4]...)
    dynamic  = provider::corner::describe(1, "a", [true])
  }
}

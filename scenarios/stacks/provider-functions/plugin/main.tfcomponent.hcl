required_providers {
  corner = { source = "hashicorp/corner", version = "0.1.0" }
}

component "c" {
  source = "../modules/text"
  inputs = { x = provider::corner::divide(6003, 3) }
}

output "o" {
  type  = string
  value = component.c.o
}

required_providers {
  terraform = { source = "terraform.io/builtin/terraform" }
}

component "c" {
  source = "../modules/text"
  inputs = { x = provider::terraform::nothing() }
}

output "o" {
  type  = string
  value = component.c.o
}

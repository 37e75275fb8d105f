required_providers {
  terraform = { source = "terraform.io/builtin/terraform" }
}

component "c" {
  source = "../modules/text"
  inputs = { x = provider::terraform::encode_expr([1, true]) }
}

output "o" {
  type  = string
  value = component.c.o
}

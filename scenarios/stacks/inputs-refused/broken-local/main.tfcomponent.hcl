locals {
  bad = tonumber("x")
}

component "c" {
  source = "../modules/text"
  inputs = { x = local.bad }
}

output "o" {
  type  = string
  value = component.c.o
}

locals {
  all = { x = "a" }
}

component "c" {
  source = "../modules/text"
  inputs = local.all
}

output "o" {
  type  = string
  value = component.c.o
}

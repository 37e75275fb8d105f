variable "secret" {
  type      = string
  ephemeral = true
}

component "c" {
  source = "../modules/set"
  inputs = { x = [var.secret] }
}

output "o" {
  type  = string
  value = component.c.o
}

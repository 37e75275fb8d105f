variable "secret" {
  type      = string
  ephemeral = true
}

component "c" {
  source = "../modules/listener"
  inputs = { x = { name = var.secret } }
}

output "o" {
  type  = string
  value = component.c.o
}

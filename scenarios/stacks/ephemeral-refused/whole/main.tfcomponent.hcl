variable "secret" {
  type      = string
  ephemeral = true
}

component "c" {
  source = "../modules/text"
  inputs = { x = var.secret }
}

output "o" {
  type  = string
  value = component.c.o
}

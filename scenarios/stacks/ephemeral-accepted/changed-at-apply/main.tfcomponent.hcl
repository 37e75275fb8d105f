variable "secret" {
  type      = string
  ephemeral = true
}

component "c" {
  source = "../modules/ephemeral"
  inputs = { x = var.secret }
}

output "o" {
  type  = string
  value = component.c.o
}

variable "secret" {
  type      = string
  ephemeral = true
}

component "c" {
  source = "../modules/map"
  inputs = { x = { a = var.secret, b = "plain" } }
}

output "o" {
  type  = string
  value = component.c.o
}

variable "secret" {
  type      = string
  ephemeral = true
}

component "c" {
  source = "../modules/pair"
  inputs = { x = { a = "plain", b = [var.secret] } }
}

output "o" {
  type  = string
  value = component.c.o
}

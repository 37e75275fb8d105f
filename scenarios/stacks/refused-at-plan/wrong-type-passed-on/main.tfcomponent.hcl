variable "n" {
  type = number
}

component "c" {
  source = "../modules/text"
  inputs = { x = var.n }
}

output "o" {
  type  = string
  value = component.c.o
}

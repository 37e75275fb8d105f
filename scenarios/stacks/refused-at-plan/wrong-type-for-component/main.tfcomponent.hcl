variable "word" {
  type = string
}

component "c" {
  source = "../modules/number"
  inputs = { x = var.word }
}

output "o" {
  type  = string
  value = component.c.o
}

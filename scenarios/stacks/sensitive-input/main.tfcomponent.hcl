variable "word" {
  type      = string
  sensitive = true
}

component "c" {
  source = "./modules/secret"
  inputs = { x = var.word }
}

output "o" {
  type      = string
  value     = component.c.o
  sensitive = true
}

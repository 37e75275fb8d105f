variable "all" {
  type      = object({ x = string })
  ephemeral = true
}

component "c" {
  source = "../modules/text"
  inputs = var.all
}

output "o" {
  type  = string
  value = component.c.o
}

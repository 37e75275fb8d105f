variable "word" {
  type    = string
  default = "unset"
}

locals {
  loud = upper(var.word)
}

component "c" {
  source = "../modules/text"
  inputs = { x = local.loud }
}

output "o" {
  type  = string
  value = component.c.o
}

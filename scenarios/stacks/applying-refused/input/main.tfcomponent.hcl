component "c" {
  source = "../modules/flag"
  inputs = { x = terraform.applying }
}

output "o" {
  type  = string
  value = component.c.o
}

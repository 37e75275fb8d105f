component "c" {
  source = "../modules/ephemeral-flag"
  inputs = { x = terraform.applying }
}

output "o" {
  type  = string
  value = component.c.o
}

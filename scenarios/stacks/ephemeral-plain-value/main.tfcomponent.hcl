component "c" {
  source = "./modules/ephemeral"
  inputs = { x = "plain" }
}

output "o" {
  type  = string
  value = component.c.o
}

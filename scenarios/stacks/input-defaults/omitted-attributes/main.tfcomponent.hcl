component "c" {
  source = "../modules/listener"
  inputs = { x = { name = "a" } }
}

output "o" {
  type  = string
  value = component.c.o
}

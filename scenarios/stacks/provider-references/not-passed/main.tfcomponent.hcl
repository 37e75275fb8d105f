component "c" {
  source = "../modules/data"
  inputs = { x = "a" }
}

output "o" {
  type  = string
  value = component.c.o
}

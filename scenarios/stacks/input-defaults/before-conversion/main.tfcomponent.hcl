component "c" {
  source = "../modules/slots"
  inputs = { x = { a = { v = 1 }, b = {} } }
}

output "o" {
  type  = string
  value = component.c.o
}

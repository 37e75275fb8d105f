component "c" {
  source = "../modules/text"
  inputs = { x = component.d.o }
}

component "d" {
  source = "../modules/text"
  inputs = { x = component.c.o }
}

output "o" {
  type  = string
  value = component.c.o
}

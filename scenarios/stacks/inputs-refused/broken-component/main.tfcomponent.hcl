component "up" {
  source = "../modules/text"
  inputs = { x = [] }
}

component "c" {
  source = "../modules/text"
  inputs = { x = component.up.o }
}

output "o" {
  type  = string
  value = component.c.o
}

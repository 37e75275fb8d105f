component "up" {
  source = "../modules/text"
  inputs = { x = "a" }
}

component "c" {
  source = "../modules/relay"
  inputs = component.up
}

output "o" {
  type  = string
  value = component.c.o
}

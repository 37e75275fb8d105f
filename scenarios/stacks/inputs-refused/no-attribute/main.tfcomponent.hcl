component "c" {
  source = "../modules/text"
  inputs = {}
}

output "o" {
  type  = string
  value = component.c.o
}

component "c" {
  source = "../modules/text"
  inputs = ["a"]
}

output "o" {
  type  = string
  value = component.c.o
}

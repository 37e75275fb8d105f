component "c" {
  source = "../modules/text"
  inputs = "text"
}

output "o" {
  type  = string
  value = component.c.o
}

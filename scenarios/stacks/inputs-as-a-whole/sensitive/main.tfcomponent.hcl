component "c" {
  source = "../modules/anything"
  inputs = sensitive({ x = "a" })
}

output "o" {
  type  = string
  value = component.c.o
}

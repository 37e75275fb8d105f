component "c" {
  source = "../modules/number"
  inputs = { x = "12" }
}

output "o" {
  type  = string
  value = component.c.o
}

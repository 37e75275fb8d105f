component "c" {
  source = "../modules/number"
  inputs = { x = "twelve" }
}

output "o" {
  type  = string
  value = component.c.o
}

component "c" {
  source = "../modules/text"
  inputs = tomap({ x = "a" })
}

output "o" {
  type  = string
  value = component.c.o
}

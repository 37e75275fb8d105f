component "c" {
  source = "../modules/text"
}

output "o" {
  type  = string
  value = component.c.o
}

component "c" {
  source = "../modules/text"
  inputs = { x = path.module }
}

output "o" {
  type  = string
  value = component.c.o
}

component "c" {
  source = "../modules/text"
  inputs = { x = count.index }
}

output "o" {
  type  = string
  value = component.c.o
}

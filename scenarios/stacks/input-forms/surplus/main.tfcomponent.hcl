component "c" {
  source = "../modules/text"
  inputs = { x = "a", surplus = 1 }
}

output "o" {
  type  = string
  value = component.c.o
}

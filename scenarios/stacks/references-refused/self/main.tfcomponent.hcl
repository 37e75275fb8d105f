component "c" {
  source = "../modules/text"
  inputs = { x = self.o }
}

output "o" {
  type  = string
  value = component.c.o
}

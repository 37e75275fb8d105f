stack "inner" {
  source = "./inner"
  inputs = { word = "deep" }
}

component "c" {
  source = "../modules/text"
  inputs = { x = stack.inner.o }
}

output "o" {
  type  = string
  value = component.c.o
}

component "c" {
  source = "../modules/text"
  inputs = { x = _test_only_global.a }
}

output "o" {
  type  = string
  value = component.c.o
}

component "c" {
  source = "../modules/text"
  inputs = { x = each.key }
}

output "o" {
  type  = string
  value = component.c.o
}

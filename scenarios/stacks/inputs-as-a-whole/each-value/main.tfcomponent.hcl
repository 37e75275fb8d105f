component "c" {
  source   = "../modules/text"
  for_each = { k = { x = "a" } }
  inputs   = each.value
}

output "o" {
  type  = string
  value = component.c["k"].o
}

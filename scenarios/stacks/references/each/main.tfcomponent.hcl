component "c" {
  source   = "../modules/text"
  for_each = { a = 1, b = 2 }
  inputs   = { x = "${each.key}=${each.value}" }
}

output "o" {
  type  = map(string)
  value = { for k, c in component.c : k => c.o }
}

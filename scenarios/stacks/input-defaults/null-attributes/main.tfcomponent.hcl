component "c" {
  source = "../modules/listener"
  inputs = { x = { name = "a", port = null, tls = null } }
}

output "o" {
  type  = string
  value = component.c.o
}

component "c" {
  source = "../modules/fallback"
  inputs = { x = null }
}

output "o" {
  type  = string
  value = component.c.o
}

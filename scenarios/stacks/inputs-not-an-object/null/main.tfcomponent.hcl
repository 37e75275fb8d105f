component "c" {
  source = "../modules/fallback"
  inputs = null
}

output "o" {
  type  = string
  value = component.c.o
}

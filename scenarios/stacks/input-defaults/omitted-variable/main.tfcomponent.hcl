component "c" {
  source = "../modules/fallback"
}

output "o" {
  type  = string
  value = component.c.o
}

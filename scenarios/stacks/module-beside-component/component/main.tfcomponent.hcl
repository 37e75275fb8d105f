component "c" {
  source = "../modules/shared"
  inputs = {
    listener = { name = "a", port = null }
    label    = null
  }
}

output "o" {
  type  = string
  value = component.c.o
}

module "c" {
  source   = "../modules/shared"
  listener = { name = "a", port = null }
  label    = null
}

output "o" {
  value = module.c.o
}

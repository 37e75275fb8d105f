terraform {
  required_providers {
    box = { source = "acme/box" }
  }
}

output "answer" {
  value = provider::box::answer()
}

output "picked" {
  value = provider::box::pick({ a = true }, 1, 2)
}

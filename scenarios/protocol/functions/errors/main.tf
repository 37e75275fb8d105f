terraform {
  required_providers {
    corner = { source = "hashicorp/corner" }
  }
}

output "fixed" {
  value = provider::corner::divide(
    0.5,
    1,
  )
}

output "variadic" {
  value = provider::corner::divide(
    8,
    2,
    0,
  )
}

output "no_argument" {
  value = provider::corner::divide(-9223372036854775808, -1)
}

resource "corner_refined" "digit" {
  not_null      = true
  min           = 1
  max           = 10
  max_inclusive = false
}

locals {
  n = corner_refined.digit.number
}

output "clear_of_the_bounds" {
  value = [local.n > 0, local.n < 11, local.n == 20]
}

output "at_the_bounds" {
  value = [local.n >= 1, local.n < 1, local.n < 10, local.n <= 10, local.n >= 10]
}

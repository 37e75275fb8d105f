description = "Number bounds let count be planned, and the result lies inside them."
upstream    = ["hashicorp/terraform#30937"]

apply "create" {
  expect {
    resource "corner_refined.size" {
      planned = { number = unknown({ min = 5, max = 10, min_inclusive = false, max_inclusive = false }) }
      applied = { number = all_of(at_least(6), at_most(9)) }
    }
    resource "corner_thing.copy[0]" { action = "create" }
  }

  expect "terraform < 1.6" {
    error { summary = "Invalid count argument" }
  }
}

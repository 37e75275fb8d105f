description = "Length bounds on a list, a set or a map let count be planned."
upstream    = ["hashicorp/terraform#30937"]

apply "create" {
  expect {
    resource "corner_refined.some" {
      planned = { list = unknown({ min_length = 1, max_length = 3 }) }
    }
    resource "corner_refined.pair" {
      applied = { list = sized(2), set = sized(2), map = sized(2) }
    }
    resource "corner_thing.any[0]" { action = "create" }
    changes { create = 9 }
  }

  expect "terraform < 1.6" {
    error { summary = "Invalid count argument" }
  }
}

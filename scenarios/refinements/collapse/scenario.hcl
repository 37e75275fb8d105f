description = "Promises that leave one possibility collapse to it, but only together with not-null."
requires    = "terraform >= 1.6 || tofu"

apply "create" {
  expect {
    resource "corner_refined.pair" {
      planned = { number = 7, list = [unknown(), unknown()], set = unknown({ min_length = 2, max_length = 2 }) }
      applied = { number = 7, list = sized(2) }
    }
    resource "corner_refined.one" {
      planned = { set = [unknown()] }
    }
    resource "corner_refined.none" {
      planned = { list = [], set = [], map = {} }
    }
    resource "corner_refined.nullable" {
      planned = { number = unknown({ min = 7, max = 7 }), list = unknown({ max_length = 0 }) }
    }
  }
}

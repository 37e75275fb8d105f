resource "corner_refined" "pair" {
  min_length = 2
  max_length = 2
}

resource "corner_refined" "some" {
  not_null   = true
  min_length = 1
  max_length = 3
}

resource "corner_thing" "exact" {
  count = length(corner_refined.pair.list) + length(corner_refined.pair.set) + length(corner_refined.pair.map)
}

resource "corner_thing" "any" {
  count = length(corner_refined.some.list) > 0 ? 1 : 0
}

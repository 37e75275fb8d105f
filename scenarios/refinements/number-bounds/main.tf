resource "corner_refined" "size" {
  not_null      = true
  min           = 5
  max           = 10
  min_inclusive = false
  max_inclusive = false
}

resource "corner_thing" "copy" {
  count = corner_refined.size.number > 0 ? 1 : 0
}

resource "corner_refined" "plain" {}

resource "corner_thing" "by_nullness" {
  count = corner_refined.plain.id != null ? 1 : 0
}

resource "corner_thing" "by_prefix" {
  count = startswith(corner_refined.plain.id, "ami-") ? 1 : 0
}

resource "corner_thing" "by_bound" {
  count = corner_refined.plain.number > 0 ? 1 : 0
}

resource "corner_thing" "by_length" {
  count = length(corner_refined.plain.list)
}

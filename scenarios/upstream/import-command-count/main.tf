resource "corner_thing" "hen" {
  count = 1
}

resource "corner_thing" "egg" {
  count = length(corner_thing.hen)
}

resource "corner_thing" "coop" {}

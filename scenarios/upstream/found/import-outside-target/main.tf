resource "corner_thing" "wanted" {}

resource "corner_thing" "other" {
  count = 1
}

import {
  to = corner_thing.other[0]
  id = "other"
}

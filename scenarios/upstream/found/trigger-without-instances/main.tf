resource "corner_thing" "bell" {
  count = 0
}

resource "corner_thing" "lamp" {
  lifecycle {
    replace_triggered_by = [corner_thing.bell]
  }
}

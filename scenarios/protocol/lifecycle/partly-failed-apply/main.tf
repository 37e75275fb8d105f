resource "corner_thing" "before" {}

resource "corner_fallible" "failing" {
  name = corner_thing.before.id

  report {
    during  = "create"
    summary = "Out of capacity"
  }
}

resource "corner_thing" "after" {
  name = corner_fallible.failing.id
}

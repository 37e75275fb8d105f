resource "corner_thing" "a" {}

resource "corner_drift" "cleanup" {
  type   = "corner_thing"
  target = corner_thing.a.id
  delete = true
}

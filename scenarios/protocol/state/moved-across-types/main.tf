resource "corner_thing" "a" {
  name = "promoted"
}

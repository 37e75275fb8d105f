resource "corner_thing" "a" {
  name = "configured"
}

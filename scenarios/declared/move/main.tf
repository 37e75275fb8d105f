resource "corner_thing" "a" {
  name = "a"
}

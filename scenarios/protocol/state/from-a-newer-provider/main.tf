resource "corner_user" "a" {
  name = "early"
}

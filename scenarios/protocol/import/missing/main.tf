resource "corner_user" "a" {
  name = "nobody"
}

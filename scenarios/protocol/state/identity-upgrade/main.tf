resource "corner_user" "a" {
  name = "veteran"
}

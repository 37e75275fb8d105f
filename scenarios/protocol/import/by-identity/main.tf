resource "corner_user" "a" {
  name = "new"
}

resource "corner_user" "a" {
  name  = "new"
  email = "new@example.com"
}

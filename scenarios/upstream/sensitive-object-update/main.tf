resource "box_crate" "a" {
  login = { user = "me", password = "sesame" }
}

resource "corner_vault" "a" {
  password = "plain"
}

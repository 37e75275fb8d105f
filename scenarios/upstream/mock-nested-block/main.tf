resource "house_attic" "a" {
  key {
    kind = "brass"
  }
}

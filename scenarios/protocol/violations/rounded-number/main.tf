resource "corner_types" "a" {
  number = 0.1
}

resource "corner_types" "a" {
  set = [1, 2]
}

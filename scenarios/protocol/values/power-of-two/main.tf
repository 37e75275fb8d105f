resource "corner_types" "a" {
  number = 18446744073709551616
}

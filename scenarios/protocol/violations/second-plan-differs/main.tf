resource "corner_echo" "a" {
  value = 1
}

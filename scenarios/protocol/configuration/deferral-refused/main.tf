resource "corner_deferred" "a" {
  defer = true
}

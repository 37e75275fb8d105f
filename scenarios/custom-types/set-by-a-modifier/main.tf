resource "corner_custom" "a" {
  fallback_policy = "{ \"allow\": true }"
}

resource "corner_custom" "a" {
  fallback_policy = "{ not json"
}

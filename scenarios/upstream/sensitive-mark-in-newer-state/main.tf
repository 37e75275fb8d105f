resource "safe_lock" "a" {}

resource "corner_thing" "crate" {
  count = 1

  lifecycle {
    postcondition {
      condition     = self.id != ""
      error_message = "A crate has an id."
    }
  }
}

variable "name" {}

resource "box_crate" "a" {
  name = var.name

  lifecycle {
    create_before_destroy = true

    postcondition {
      condition     = self.id != ""
      error_message = "A crate has an id."
    }
  }
}

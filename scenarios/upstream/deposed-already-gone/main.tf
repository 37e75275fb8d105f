variable "name" {}
variable "copies" {}

resource "box_crate" "a" {
  count = var.copies
  name  = var.name

  lifecycle {
    create_before_destroy = true

    precondition {
      condition     = var.name != ""
      error_message = "A crate needs a name."
    }
  }
}

# Gives the last step something to apply.
output "name" {
  value = var.name
}

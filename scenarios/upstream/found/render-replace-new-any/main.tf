variable "content" {}

resource "box_crate" "a" {
  content = var.content
}

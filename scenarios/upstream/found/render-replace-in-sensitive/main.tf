variable "code" {}

resource "box_crate" "a" {
  lock = { code = var.code }
}

variable "rule" {}

resource "corner_box" "a" {
  rule = var.rule
}

variable "parent" { type = string }

resource "corner_thing" "half" {
  count = 2
  name  = "${count.index} of ${var.parent}"
}

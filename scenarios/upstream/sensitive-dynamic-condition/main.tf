variable "code" {
  type      = string
  default   = null
  sensitive = true
}

resource "gate_door" "front" {
  dynamic "lock" {
    for_each = var.code == null ? [] : ["one"]

    content {
      code = var.code
    }
  }
}

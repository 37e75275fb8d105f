variable "code" {
  default   = "sesame"
  ephemeral = true
}

resource "box_crate" "a" {
  shelf "top" {
    code = var.code
  }
}

variable "label" {
  type = string
}

provider "corner" {
  label = var.label
  token = "expired"
}

resource "corner_thing" "a" {}

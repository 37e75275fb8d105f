variable "name" {
  type = string
}

resource "corner_fallible" "untouched" {
  name = var.name

  report {
    during  = "update"
    summary = "Refused"
  }
}

resource "corner_fallible" "changed" {
  name = var.name

  report {
    during  = "update"
    summary = "Timed out"
    partial = true
  }
}

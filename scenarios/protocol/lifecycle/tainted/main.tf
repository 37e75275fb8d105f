variable "fail" {
  type = bool
}

resource "corner_fallible" "a" {
  report {
    during  = "create"
    summary = "Half made"
    partial = true
    warning = !var.fail
  }
}

resource "corner_fallible" "a" {
  report {
    during  = "plan_delete"
    summary = "This deletes data"
    warning = true
  }
}

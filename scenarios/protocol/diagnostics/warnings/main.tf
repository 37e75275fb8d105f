resource "corner_fallible" "a" {
  dynamic "report" {
    for_each = ["plan", "create", "read"]
    content {
      during  = report.value
      summary = "From ${report.value}"
      warning = true
    }
  }
}

data "corner_fallible" "a" {
  name = "x"

  report {
    during  = "read"
    summary = "Not found"
    path    = "name"
  }
}

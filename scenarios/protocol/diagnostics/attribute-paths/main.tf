resource "corner_fallible" "a" {
  name = "x"
  tags = {
    fine = "1"
    bad  = "2"
  }

  report {
    during  = "validate"
    summary = "On an attribute"
    path    = "name"
  }
  report {
    during  = "validate"
    summary = "On a map element"
    path    = "tags[\"bad\"]"
  }
  report {
    during  = "validate"
    summary = "In a block"
    path    = "report[2].summary"
    warning = true
  }
  report {
    during  = "validate"
    summary = "On nothing"
  }
}

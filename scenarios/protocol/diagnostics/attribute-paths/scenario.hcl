description = "The engine turns the path of a diagnostic into the line that holds it."

validate "paths" {
  expect {
    error {
      summary = "On an attribute"
      line    = 2
    }
    error {
      summary = "On a map element"
      line    = 5
    }
    warning {
      summary = "In a block"
      line    = 20
    }
    error {
      summary = "On nothing"
      line    = 1
    }
  }
}

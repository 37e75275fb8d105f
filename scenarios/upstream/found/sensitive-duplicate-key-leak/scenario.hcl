description = "A for expression does not print a sensitive key that comes twice."

plan "iterate" {
  variables = { phrase = "marmalade" }

  expect {
    error { detail = not(containing("marmalade")) }
  }

  known_bug {
    error {
      summary = "Duplicate object key"
      detail  = containing("marmalade")
    }
  }
}

description = "cidrhost does not print a sensitive prefix that it cannot parse."

plan "call" {
  variables = { phrase = "marmalade" }

  expect {
    error { detail = not(containing("marmalade")) }
  }

  known_bug {
    error { detail = containing("marmalade") }
  }
}

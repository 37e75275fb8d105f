description = "tonumber does not print an ephemeral value that it cannot convert."
requires    = "terraform >= 1.10 || tofu >= 1.11"

plan "convert" {
  variables = { phrase = "marmalade" }

  expect {
    error { detail = not(containing("marmalade")) }
  }

  known_bug "terraform" {
    error {
      summary = "Invalid function argument"
      detail  = containing("marmalade")
    }
  }
}

description = "cidrsubnet gives a plain error for a network number of more than 64 bits."

plan "call" {
  expect {
    error {
      summary = anything()
      detail  = not(containing("panic"))
    }
  }

  known_bug {
    error {
      summary = "Error in function call"
      detail  = all_of(containing("panic in function implementation"), containing("index out of range"))
    }
  }
}

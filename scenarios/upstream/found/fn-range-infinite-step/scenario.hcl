description = "range gives a plain error for an infinite step."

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
      detail  = all_of(containing("panic in function implementation"), containing("addition of infinities with opposite signs"))
    }
  }
}

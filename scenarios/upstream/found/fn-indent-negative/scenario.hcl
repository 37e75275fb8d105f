description = "indent gives a plain error for a negative number of spaces."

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
      detail  = all_of(containing("panic in function implementation"), containing("negative Repeat count"))
    }
  }
}

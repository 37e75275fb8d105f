description = "zipmap gives a plain error for a null key when the values are a list."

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
      detail  = all_of(containing("panic in function implementation"), containing("value is null"))
    }
  }
}

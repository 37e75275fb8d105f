description = "merge gives a plain error for a string that follows a null."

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
      detail  = all_of(containing("panic in function implementation"), containing("attempt to iterate on non-collection"))
    }
  }
}

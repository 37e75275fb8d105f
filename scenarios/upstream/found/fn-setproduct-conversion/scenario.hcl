description = "setproduct refuses elements that have no common type without calling it a bug."

plan "call" {
  expect {
    error { detail = not(containing("this is a bug")) }
  }

  known_bug {
    error {
      summary = "Error in function call"
      detail  = containing("this is a bug in cty")
    }
  }
}

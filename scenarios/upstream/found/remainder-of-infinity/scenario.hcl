description = "The remainder of an infinite number is a plain error."

plan "divide" {
  expect {
    error {
      summary = anything()
      detail  = not(containing("panic"))
    }
  }

  known_bug {
    error {
      summary = "Operation failed"
      detail  = containing("nil pointer dereference")
    }
  }
}

description = "A function's error points at the argument that it blames, a variadic one included, or else at the call."
requires    = "terraform >= 1.8 || tofu >= 1.7"

plan "call" {
  expect {
    error {
      summary = "Invalid function argument"
      detail  = containing("\"dividend\" parameter: this is not a whole number")
      line    = 9
    }
    error {
      summary = "Invalid function argument"
      detail  = containing("\"divisors\" parameter: cannot divide by zero")
      line    = 18
    }
    error {
      summary = "Error in function call"
      detail  = containing("the quotient is too large")
    }
  }

  # An error that blames no argument is put on the first.
  known_bug "tofu" {
    error {
      summary = "Invalid function argument"
      detail  = containing("\"dividend\" parameter: the quotient is too large")
    }
    error { line = 9 }
    error { line = 18 }
  }
}

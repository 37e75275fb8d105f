description = "cidrsubnet gives a plain error for a negative number of new bits."
upstream    = ["hashicorp/terraform#30654"]

plan "call" {
  expect {
    error {
      summary = anything()
      detail  = not(containing("panic"))
    }
  }

  # The report tells of a wrong result for negative bits, and not of the panic.
  known_bug {
    error {
      summary = "Error in function call"
      detail  = all_of(containing("panic in function implementation"), containing("index out of range"))
    }
  }
}

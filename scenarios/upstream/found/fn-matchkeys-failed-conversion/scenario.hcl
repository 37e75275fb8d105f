description = "matchkeys does not panic on a tuple among its keys and a set among those searched for."

plan "call" {
  expect {
    output "result" { planned = [] }
  }

  # The function goes on after a conversion to the common type has failed.
  known_bug {
    error {
      summary = "Error in function call"
      detail  = all_of(containing("panic in function implementation"), containing("ElementIterator on null value"))
    }
  }
}

description = "setproduct takes an object beside an element of unknown type."
requires    = "terraform >= 1.4 || tofu"

apply "call" {
  expect {
    output "result" { applied = sized(2) }
  }

  known_bug {
    error {
      summary = "Error in function call"
      detail  = all_of(containing("panic in function implementation"), containing("inconsistent list element types"))
    }
  }
}

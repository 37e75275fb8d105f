description = "setunion takes a set of tuples beside a set whose element is of unknown type."
requires    = "terraform >= 1.4 || tofu"

apply "call" {
  expect {
    output "result" { applied = [[]] }
  }

  known_bug {
    error {
      summary = "Error in function call"
      detail  = all_of(containing("panic in function implementation"), containing("incompatible set rules"))
    }
  }
}

description = "flatten waits for a sensitive value of unknown type, which may be a list."
requires    = "terraform >= 1.6 || tofu"

apply "call" {
  expect {
    resource "terraform_data.use" { applied = { input = 2 } }
  }

  known_bug {
    error {
      summary = "Provider produced inconsistent final plan"
      detail  = containing("was cty.NumberIntVal(1), but now cty.NumberIntVal(2)")
    }
  }
}

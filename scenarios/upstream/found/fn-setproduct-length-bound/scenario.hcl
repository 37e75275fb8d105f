description = "setproduct allows that an unknown set is empty."
requires    = "terraform >= 1.4 || tofu"

apply "call" {
  expect {
    resource "terraform_data.use" { applied = { input = 0 } }
  }

  # Measured on 1.7.5, and not on 1.5.7. It takes refinements, which came in 1.6.
  known_bug "terraform >= 1.6 || tofu" {
    error {
      summary = "Provider produced inconsistent final plan"
      detail  = containing("was cty.NumberIntVal(1), but now cty.NumberIntVal(0)")
    }
  }
}

description = "An unknown choice between 0 and -0 gives the same text in plan and apply."
requires    = "terraform >= 1.4 || tofu"

apply "choose" {
  expect {
    resource "terraform_data.use" { applied = { input = "a0" } }
  }

  # The two results are equal, so the plan takes one of them, though they print differently.
  # Measured on 1.7.5, and not on 1.5.7. It takes refinements, which came in 1.6.
  known_bug "terraform >= 1.6 || tofu" {
    error {
      summary = "Provider produced inconsistent final plan"
      detail  = containing("a-0")
    }
  }
}

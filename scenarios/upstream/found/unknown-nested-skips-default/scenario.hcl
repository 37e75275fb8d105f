description = "An unknown empty object is not planned with a null where its default will go."
requires    = "terraform >= 1.4 || tofu"

apply "convert" {
  expect {
    resource "terraform_data.use" { applied = { input = 2 } }
  }

  # Measured on 1.7.5, and not on 1.5.7. It takes refinements, which came in 1.6.
  known_bug "terraform >= 1.6 || tofu" {
    error {
      summary = "Provider produced inconsistent final plan"
      detail  = containing("was null, but now")
    }
  }
}

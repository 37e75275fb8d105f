description = "A set with an unknown element takes its defaults in the same type in plan and apply."
requires    = "terraform >= 1.4 || tofu"

apply "convert" {
  expect {
    resource "terraform_data.use" { applied = { input = [{ knots = 0 }] } }
  }

  known_bug {
    error {
      summary = "Provider produced inconsistent final plan"
      detail  = containing("wrong final value type")
    }
  }
}

description = "A splat of a set with an unknown element promises no order."
upstream    = ["hashicorp/terraform#31074"]
requires    = "terraform >= 1.4 || tofu"

apply "splat" {
  expect {
    resource "terraform_data.use" { applied = { input = ["a", "b"] } }
  }

  # The report tells of the known list in the plan, and not of the apply that fails.
  known_bug {
    error {
      summary = "Provider produced inconsistent final plan"
      detail  = containing(".input[0]")
    }
  }
}

description = "matchkeys waits for an unknown element of the list that it searches for."
requires    = "terraform >= 1.4 || tofu"

apply "call" {
  expect {
    resource "terraform_data.use" { applied = { input = ["oak"] } }
  }

  known_bug {
    error {
      summary = "Provider produced inconsistent final plan"
      detail  = containing("has appeared")
    }
  }
}

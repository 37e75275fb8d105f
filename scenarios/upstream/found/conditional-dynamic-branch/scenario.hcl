description = "A conditional whose unused result is of unknown type gives the same value in plan and apply."
requires    = "terraform >= 1.4 || tofu"

apply "choose" {
  expect {
    resource "terraform_data.use" { applied = { input = any_of(1, "1") } }
  }

  # The plan takes the type of the known result, and the apply then unifies it with the other.
  known_bug {
    error {
      summary = "Provider produced inconsistent final plan"
      detail  = containing("number required")
    }
  }
}

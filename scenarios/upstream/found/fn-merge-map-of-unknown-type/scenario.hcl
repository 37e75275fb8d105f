description = "merge promises no map while the type of an argument's elements is unknown."
requires    = "terraform >= 1.4 || tofu"

apply "call" {
  expect {
    resource "terraform_data.use" { applied = { input = { oak = 1 } } }
  }

  known_bug {
    error {
      summary = "Provider produced inconsistent final plan"
      detail  = containing("wrong final value type")
    }
  }
}

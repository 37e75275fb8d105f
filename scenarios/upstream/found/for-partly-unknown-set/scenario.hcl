description = "A for expression over a set with an unknown element promises no order."
requires    = "terraform >= 1.4 || tofu"

apply "iterate" {
  expect {
    resource "terraform_data.use" { applied = { input = ["a", "b"] } }
  }

  known_bug {
    error {
      summary = "Provider produced inconsistent final plan"
      detail  = containing(".input[0]")
    }
  }
}

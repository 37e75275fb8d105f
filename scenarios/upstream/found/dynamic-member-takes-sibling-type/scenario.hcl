description = "tolist promises no element type while the type of one element is unknown."
requires    = "terraform >= 1.4 || tofu"

apply "convert" {
  expect {
    resource "terraform_data.use" { applied = { input = ["1", "a"] } }
  }

  known_bug {
    error {
      summary = "Provider produced inconsistent final plan"
      detail  = containing("wrong final value type")
    }
  }
}

description = "setunion promises no element type while the type of an argument is unknown."
requires    = "terraform >= 1.4 || tofu"

apply "call" {
  expect {
    resource "terraform_data.use" { applied = { input = ["1", "a"] } }
  }

  known_bug {
    error {
      summary = "Provider produced inconsistent final plan"
      detail  = containing("incorrect set element type")
    }
  }
}

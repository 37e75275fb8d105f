description = "reverse promises no length for a set with an unknown element."
requires    = "terraform >= 1.4 || tofu"

apply "call" {
  expect {
    resource "terraform_data.use" { applied = { input = [0] } }
  }

  known_bug {
    error {
      summary = "Provider produced inconsistent final plan"
      detail  = containing("has vanished")
    }
  }
}

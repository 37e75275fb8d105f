description = "A set with an unknown element is not expanded into a known number of arguments."
requires    = "terraform >= 1.4 || tofu"

apply "call" {
  expect {
    resource "terraform_data.use" { applied = { input = [1] } }
  }

  # The expansion asks whether the set is known, and not whether its length is.
  known_bug {
    error {
      summary = "Provider produced inconsistent final plan"
      detail  = containing("wrong final value type")
    }
  }
}

description = "Two sets are not called unequal while a part of an element is unknown."
requires    = "terraform >= 1.4 || tofu"

apply "compare" {
  expect {
    resource "terraform_data.use" { applied = { input = true } }
  }

  # The comparison of sets notices an unknown element, but not an unknown inside an element.
  known_bug {
    error {
      summary = "Provider produced inconsistent final plan"
      detail  = containing("was cty.False, but now cty.True")
    }
  }
}

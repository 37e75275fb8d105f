description = "An optional attribute of any type that an unknown value lacks is planned in the type of its default."
requires    = "terraform >= 1.4 || tofu"

apply "convert" {
  expect {
    resource "terraform_data.use" { applied = { input = [{ wood = "oak" }, { wood = "oak" }] } }
  }

  # The objects are unified as a map, whose element type then goes to the attribute that they lack.
  known_bug {
    error {
      summary = "Provider produced inconsistent final plan"
      detail  = containing("wrong final value type")
    }
  }
}

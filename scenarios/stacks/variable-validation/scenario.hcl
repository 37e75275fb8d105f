description = "A stack variable's validation rule is enforced at plan from Terraform 1.15, and cannot be loaded before."

plan "plan" {
  variables = { word = "bad" }

  expect {
    error {
      summary = "Invalid value for variable"
      detail  = containing("That word is refused.")
    }
  }

  expect "terraform < 1.15" {
    error { summary = "Custom variable validation not yet supported" }
  }
}

description = "A set of numbers with an unknown element converts to a list of strings."
requires    = "terraform >= 1.4 || tofu"

apply "convert" {
  expect {
    resource "terraform_data.use" { applied = { input = ["1", "2"] } }
  }

  known_bug {
    error {
      summary = "Invalid function argument"
      detail  = containing("string required")
    }
  }
}

description = "A mock's default still holds while the test cleans up."
upstream    = ["opentofu/opentofu#2908", "opentofu/opentofu#3068"]
requires    = "terraform >= 1.7 || tofu >= 1.8"

provider "hashicorp/house" {
  data "house_plot" {
    attribute "number" { computed = true }
  }
  resource "house_attic" {
    attribute "plot" {}
  }
}

command "test" {
  args = ["test"]

  expect {
    stdout = containing("1 passed, 0 failed")
  }

  # Changelog: fixed in 1.10.4. The fix was matched by its description.
  known_bug "tofu < 1.10.4" {
    exit_code = 0 # the error comes while cleaning up
    error { summary = "Invalid value for variable" }
  }
}

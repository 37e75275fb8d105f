description = "A mock provider plans a resource with a nested attribute."
upstream    = ["opentofu/opentofu#2993", "opentofu/opentofu#2994"]
requires    = "terraform >= 1.7 || tofu >= 1.8"

provider "hashicorp/house" {
  resource "house_survey" {
    attribute "rooms" {
      nesting = "list"
      attribute "use" {}
    }
  }
}

command "test" {
  args = ["test"]

  expect {
    stdout = containing("1 passed, 0 failed")
  }

  # Changelog: fixed in 1.10.3.
  known_bug "tofu < 1.10.3" {
    crash { message = containing("nil pointer") }
  }
}

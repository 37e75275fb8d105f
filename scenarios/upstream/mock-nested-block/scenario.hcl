description = "A mock may give defaults for a nested block that is written."
upstream    = ["opentofu/opentofu#3062"]
requires    = "terraform >= 1.7 || tofu >= 1.8"

provider "hashicorp/house" {
  resource "house_attic" {
    block "key" {
      attribute "kind" {}
      attribute "number" { computed = true }
    }
  }
}

command "test" {
  args = ["test"]

  expect {
    stdout = containing("1 passed, 0 failed")
  }

  # Measured on OpenTofu 1.9.1, reported on 1.10.3, and gone in 1.11.5.
  known_bug "tofu < 1.11" {
    exit_code = 0 # the error comes while cleaning up
    error { summary = containing("Invalid override for block field") }
  }
}

description = "A failed assertion on a resource of a deprecated type is reported."
upstream    = ["hashicorp/terraform#39239"]
requires    = "terraform >= 1.6 || tofu"

provider "hashicorp/house" {
  resource "house_attic" {
    deprecated = "Build a loft."
    attribute "use" {}
  }
}

command "test" {
  args = ["test"]

  expect {
    error { summary = "Test assertion failed" }
  }

  # Measured on Terraform 1.15.5, and not on 1.14.9.
  known_bug "terraform >= 1.15" {
    crash { message = containing("value has marks") }
  }
}

description = "An import block needs no provider but the one that its resource names."
upstream    = ["opentofu/opentofu#1774", "opentofu/opentofu#2336"]
requires    = "terraform >= 1.5 || tofu"

provider "acme/house" {
  resource "house_attic" {}
}

command "providers" {
  args = ["providers"]

  expect {
    stdout = all_of(containing("acme/house"), not(containing("hashicorp/house")))
  }

  # Measured on Terraform 1.5.7, and gone in 1.7.5.
  known_bug "terraform < 1.7 || tofu" {
    stdout = containing("hashicorp/house")
  }
}

description = "An override of an attribute that is not computed takes effect or is refused, and is not ignored."
upstream    = ["hashicorp/terraform#36877"]
requires    = "terraform >= 1.7 || tofu >= 1.8"

provider "hashicorp/farm" {
  data "farm_barn" {
    attribute "name" {}
  }
}

command "test" {
  args = ["test"]

  expect "tofu" {
    error { summary = containing("is not allowed to be overridden") }
  }

  known_bug "terraform" {
    error { summary = "Invalid template interpolation value" }
  }
}

description = "A provider's function can give the id of an import block."
upstream    = ["opentofu/opentofu#3803"]
requires    = "terraform >= 1.8 || tofu >= 1.7"

provider "hashicorp/house" {
  resource "house_attic" {}

  function "street" {
    returns = string
    result  = "Elm Row"
  }
}

plan "import" {
  expect {
    resource "house_attic.a" { importing = true }
  }

  # Changelog: fixed in 1.10.10 and 1.11.6.
  known_bug "tofu < 1.10.10 || tofu >= 1.11, < 1.11.6" {
    error { summary = any_of("BUG: Uninitialized function provider", "Invalid import id argument") }
    error { summary = "BUG: Uninitialized function provider" }
  }
}

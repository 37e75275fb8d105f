description = "A provider's function can be called inside parentheses."
upstream    = ["opentofu/opentofu#3401", "opentofu/opentofu#3402"]
requires    = "terraform >= 1.8 || tofu >= 1.7"

provider "hashicorp/house" {
  function "street" {
    returns = string
    result  = "Elm Row"
  }
}

plan "call" {
  expect {
    output "result" { planned = "Elm Row" }
  }

  # Changelog: fixed in 1.10.7.
  known_bug "tofu < 1.10.7" {
    error { summary = "Call to unknown function" }
  }
}

description = "A provider's function can give the for_each of a dynamic block."
upstream    = ["opentofu/opentofu#3429"]
requires    = "terraform >= 1.8 || tofu >= 1.7"

provider "hashicorp/house" {
  resource "house_attic" {
    block "window" {
      attribute "side" {}
    }
  }

  function "sides" {
    returns = list(string)
    result  = ["north"]
  }
}

plan "create" {
  expect {
    resource "house_attic.a" { planned = { "window[0].side" = "north" } }
  }

  # Changelog: fixed in 1.10.7.
  known_bug "tofu < 1.10.7" {
    error { summary = "Call to unknown function" }
  }
}

description = "The deletion of a removed resource is planned from its refreshed state."
upstream    = ["hashicorp/terraform#36394"]

provider "hashicorp/house" {
  resource "house_attic" {
    attribute "use" {}
  }
}

apply "create" {}

plan "remove" {
  config = "empty"

  provider "hashicorp/house" {
    drift "house_attic" { set = { use = "storage" } }
  }

  expect {
    resource "house_attic.a" { prior = { use = "storage" } }
  }

  # Measured on 1.9.8, and not on 1.8.5. Changelog: fixed in 1.12.0.
  known_bug "terraform >= 1.9, < 1.12" {
    resource "house_attic.a" { prior = { use = "study" } }
  }
}

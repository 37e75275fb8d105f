terraform {
  required_providers {
    house = {
      source                = "hashicorp/house"
      configuration_aliases = [house.annex]
    }
  }
}

resource "house_attic" "a" { provider = house.annex }

terraform {
  required_providers {
    house = { source = "hashicorp/house" }
  }
}

import {
  to = house_attic.a
  id = provider::house::street()
}

resource "house_attic" "a" {}

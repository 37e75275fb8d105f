terraform {
  required_providers {
    builder = { source = "acme/house" }
  }
}

import {
  to = house_attic.a
  id = "a"
}

resource "house_attic" "a" { provider = builder }

import {
  to       = house_attic.a
  identity = { id = sensitive("a") }
}

resource "house_attic" "a" {}

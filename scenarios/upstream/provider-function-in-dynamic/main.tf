terraform {
  required_providers {
    house = { source = "hashicorp/house" }
  }
}

resource "house_attic" "a" {
  dynamic "window" {
    for_each = provider::house::sides()
    content { side = window.value }
  }
}

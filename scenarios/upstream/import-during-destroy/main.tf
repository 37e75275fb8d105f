resource "shop_shelf" "upper" {}

resource "shop_shelf" "lower" {}

import {
  to = shop_shelf.upper
  id = "upper"
}

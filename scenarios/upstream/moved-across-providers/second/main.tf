terraform {
  required_providers {
    tree = { source = "acme/tree" }
  }
}

resource "tree_sapling" "ash" {}

moved {
  from = tree_sapling.oak
  to   = tree_sapling.ash
}

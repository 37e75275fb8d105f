resource "tree_sapling" "oak" {}

description = "A move between providers asks the new provider, even if the type's name is the same."
upstream    = ["opentofu/opentofu#4271"]
requires    = "terraform >= 1.8 || tofu"

provider "hashicorp/tree" {
  resource "tree_sapling" {}
}

provider "acme/tree" {
  resource "tree_sapling" {}
}

apply "first" {}

plan "second" {
  config = "second"

  expect {
    error { summary = "Unsupported move" }
  }

  known_bug "tofu <= 1.11.5" {
    resource "tree_sapling.ash" { moved_from = "tree_sapling.oak" }
    call "MoveResourceState" { count = 0 }
  }
}

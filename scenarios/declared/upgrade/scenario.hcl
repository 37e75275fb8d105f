description = "A later step upgrades the provider: the schema changes, and the state follows with no diff."

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "size" { type = number }
    attribute "tag" {}
  }
}

apply "old" {}

apply "new" {
  config = "new"

  provider "hashicorp/box" {
    resource "box_crate" {
      version = 1
      attribute "size" { removed = true }
      attribute "litres" { type = number }
      attribute "tag" { type = list(string) }

      upgrade {
        rename = { size = "litres" }
        set    = { tag = ["a"] }
      }
    }
  }

  expect {
    changes { empty = true }
    resource "box_crate.a" { applied = { id = same_as("old"), litres = 3, tag = ["a"] } }
    call "UpgradeResourceState" { request = { version = 0, "raw_state.size" = 3 } }
  }
}

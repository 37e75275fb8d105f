description = "A declared type takes over the objects of another."
requires    = "terraform >= 1.8 || tofu >= 1.10"

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "title" {}
    moves_from = ["corner_thing"]
    upgrade { rename = { name = "title" } }
  }
}

apply "thing" {}

apply "crate" {
  config = "moved"

  expect {
    resource "box_crate.a" {
      action     = "no-op"
      moved_from = "corner_thing.a"
      applied    = { id = same_as("thing", "corner_thing.a", "id"), title = "a" }
    }
  }
}

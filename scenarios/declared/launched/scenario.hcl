description = "A provider that the engine launches keeps its objects and journal from process to process."

provider "acme/box" {
  launched = true

  resource "box_crate" {
    attribute "name" {}
  }
}

apply "create" {
  expect {
    call "ApplyResourceChange" {
      request = { "config.name" = "a" }
      count   = 1
    }
  }
}

plan "drifted" {
  provider "acme/box" {
    drift "box_crate" { set = { name = "b" } }
  }

  expect {
    resource "box_crate.a" { prior = { name = "b" } }
  }
}

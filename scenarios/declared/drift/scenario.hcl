description = "A step changes one remote object and deletes another, and an apply puts both right."

apply "create" {}

plan "unseen" {
  refresh = false

  provider "hashicorp/corner" {
    drift "corner_thing" {
      object = { name = "a" }
      set    = { name = "changed" }
    }
    drift "corner_thing" {
      object = { name = "b" }
      delete = true
    }
  }

  expect {
    changes { empty = true }
  }
}

apply "mend" {
  expect {
    resource "corner_thing.each[\"a\"]" {
      action = "update"
      prior  = { name = "changed" }
    }
    resource "corner_thing.each[\"b\"]" { action = "create" }
    resource "corner_thing.each[\"c\"]" { action = "no-op" }
  }
}

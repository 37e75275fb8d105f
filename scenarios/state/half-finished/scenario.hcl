description = "An apply finishes what a failed one left in state: it replaces a tainted object and deletes a deposed one."
state       = "failed.tfstate"

apply "finish" {
  expect {
    changes { total = 2 }
    resource "corner_thing.tainted" {
      action  = "replace"
      reason  = "replace_because_tainted"
      tainted = false
    }
    resource "corner_thing.replaced (deposed)" {
      action = "delete"
      prior  = { name = "old" }
    }
    resource "corner_thing.replaced" {
      action  = "no-op"
      deposed = 0
    }
  }
}

description = "After a failed update the state is what the provider returned, and is not tainted."

apply "create" {
  variables = { name = "old" }
}

apply "update" {
  variables = { name = "new" }

  expect {
    error { summary = "Refused" }
    error { summary = "Timed out" }
    resource "corner_fallible.untouched" {
      applied = { name = "old" }
    }
    resource "corner_fallible.changed" {
      applied = { name = "new" }
      tainted = false
    }
  }
}

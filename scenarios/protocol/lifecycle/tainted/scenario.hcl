description = "A create that returns an object and an error leaves it tainted, to be replaced."

apply "half" {
  variables = { fail = true }

  expect {
    error { summary = "Half made" }
    resource "corner_fallible.a" {
      tainted = true
      applied = { id = not_null() }
    }
  }
}

apply "again" {
  variables = { fail = false }

  expect {
    resource "corner_fallible.a" {
      action  = "delete-then-create"
      reason  = "replace_because_tainted"
      tainted = false
    }
  }
}

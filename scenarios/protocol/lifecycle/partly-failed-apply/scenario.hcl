description = "A failed apply keeps what was done, skips what depends on the failure, and plans only the rest again."

apply "fail" {
  expect {
    error {
      summary = "Out of capacity"
      phase   = "apply"
    }
    resource "corner_thing.before" {
      applied = { id = not_null() }
    }
    resource "corner_fallible.failing" { absent = true }
    resource "corner_thing.after" { absent = true }
  }
}

plan "rest" {
  expect {
    resource "corner_thing.before" { action = "no-op" }
    changes { create = 2 }
  }
}

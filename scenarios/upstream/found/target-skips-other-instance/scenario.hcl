description = "A targeted apply updates each instance that its plan lists, though the target refers to only one."

apply "create" {
  variables = { name = "old" }
}

apply "rename" {
  variables = { name = "new" }
  target    = ["corner_thing.book"]
  settles   = false

  expect {
    resource "corner_thing.shelf[1]" {
      action  = "update"
      applied = { name = "new" }
    }
  }

  known_bug {
    resource "corner_thing.shelf[1]" {
      action  = "update"
      applied = { name = "old" }
    }
  }
}

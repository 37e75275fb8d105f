description = "A targeted apply makes the planned update of a dependency, though the target itself has no change."

apply "create" {
  variables = { name = "old" }
}

apply "rename" {
  variables = { name = "new" }
  target    = ["corner_thing.book"]
  settles   = false

  expect {
    resource "corner_thing.shelf" {
      action  = "update"
      applied = { name = "new" }
    }
  }

  # Measured on Terraform 1.9.8, and gone in 1.10.3.
  known_bug "terraform < 1.10 || tofu" {
    resource "corner_thing.shelf" {
      action  = "update"
      applied = { name = "old" }
    }
  }
}

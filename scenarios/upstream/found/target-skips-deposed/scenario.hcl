description = "A targeted apply deletes the old object of a dependency that it replaces, as its plan said."
requires    = "terraform >= 1.4 || tofu"

apply "create" {
  variables = { round = 1 }
}

apply "replace" {
  variables = { round = 2 }
  target    = ["terraform_data.mast"]
  settles   = false

  expect {
    resource "terraform_data.keel" {
      action  = "create-then-delete"
      deposed = 0
    }
  }

  known_bug {
    resource "terraform_data.keel" {
      action  = "create-then-delete"
      deposed = 1
    }
  }
}

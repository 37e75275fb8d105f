description = "State goes from an old Terraform to 1.15.5, to OpenTofu and back, and each engine changes only the name."

# The case's engine starts and ends the journey. Newer ones are left out so that a run on one of them fetches no other.
requires = "terraform < 1.6"

apply "old" {
  variables = { name = "old" }

  expect {
    changes { create = 3 }
  }
}

apply "newer" {
  engine    = "terraform@1.15.5"
  variables = { name = "newer" }

  expect {
    changes { total = 1 }
    resource "corner_thing.kept" {
      action  = "update"
      prior   = { name = "old" }
      applied = { name = "newer", id = same_as("old"), value = same_as("old") }
    }
  }
}

apply "tofu" {
  engine    = "tofu@1.11.5"
  variables = { name = "tofu" }

  expect {
    changes { total = 1 }
    resource "corner_thing.kept" {
      action  = "update"
      prior   = { name = "newer" }
      applied = { name = "tofu", id = same_as("old"), value = same_as("old") }
    }
  }
}

apply "back" {
  variables = { name = "back" }

  expect {
    changes { total = 1 }
    resource "corner_thing.kept" {
      action  = "update"
      prior   = { name = "tofu" }
      applied = { name = "back", id = same_as("old"), value = same_as("old") }
    }
  }
}

plan "types" {
  variables = { name = "back" }

  expect {
    changes { empty = true }
    output "value" {
      planned = { ports = toset([80, 443]), ratio = 0.1, tags = tomap({ owner = "zoë" }), pair = ["a", 1], note = null }
    }
  }
}

destroy "end" {
  expect {
    changes { delete = 3 }
  }
}

description = "A new write-only value is no change by itself. It is sent when something else changes."
requires    = "terraform >= 1.11 || tofu >= 1.11"

apply "create" {
  variables = { password = "one", revision = 1 }
}

plan "password_alone" {
  variables = { password = "three", revision = 1 }

  expect {
    changes { empty = true }
  }
}

apply "with_the_revision" {
  variables = { password = "three", revision = 2 }

  expect {
    resource "corner_vault.a" {
      action  = "update"
      prior   = { received = 3 }
      applied = { received = 5 }
    }
  }
}

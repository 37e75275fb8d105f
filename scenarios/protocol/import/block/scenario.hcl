description = "An import block imports and updates in one plan."
requires    = "terraform >= 1.5 || tofu"

import "adopt" {
  expect {
    resource "corner_user.a" {
      importing = true
      action    = "update"
      prior     = { email = "first@example.com" }
      applied   = { id = "main/first", email = "changed@example.com" }
    }
  }
}

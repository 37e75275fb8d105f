description = "An imported object has no write-only value, and the configured one makes no diff."
requires    = "terraform >= 1.11 || tofu >= 1.11"

apply "create" {}

import "again" {
  address = "corner_vault.a"

  expect {
    resource "corner_vault.a" {
      action  = "no-op"
      applied = { password = null, received = 5 }
    }
  }
}

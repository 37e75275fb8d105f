description = "Generated configuration holds what can be configured, and needs no change. From 1.14 the provider writes it."
requires    = "terraform >= 1.5 || tofu"

import "generate" {
  generate = true

  expect "terraform >= 1.14" {
    call "GenerateResourceConfig" {
      response = { config = { id = null, team = "other", name = "third", email = "third@example.com" } }
    }
    file "generated.tf" {
      content = all_of(matching("name += \"third\""), matching("team += \"other\""), not(matching("\\bid +=")))
    }
    resource "corner_user.a" { action = "no-op" }
  }

  expect {
    file "generated.tf" {
      content = all_of(matching("name += \"third\""), matching("team += \"other\""), not(matching("\\bid +=")))
    }
    resource "corner_user.a" { action = "no-op" }
  }
}

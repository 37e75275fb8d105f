description = "A write-only attribute takes a value that is both sensitive and ephemeral."
upstream    = ["hashicorp/terraform#36619"]
requires    = "terraform >= 1.11 || tofu >= 1.11"

provider "hashicorp/box" {
  resource "box_safe" {
    attribute "key" { write_only = true }
  }
}

apply "create" {
  expect {
    resource "box_safe.a" { applied = { key = null } }
    call "ApplyResourceChange" { request = { "config.key" = "open-sesame" } }
  }

  # Changelog: broken in 1.11.0 and fixed in 1.11.1. No release that was measured has it.
  known_bug "terraform = 1.11.0" {
    error { phase = "plan" }
  }
}

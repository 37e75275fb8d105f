description = "A plan that leaves a computed member unknown in each element of a nested set is valid."
upstream    = ["hashicorp/terraform#33371", "hashicorp/terraform#33377"]

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "items" {
      nesting = "set"
      attribute "name" { required = true }
      attribute "serial" { computed = true }
    }
  }
}

plan "create" {
  expect {
    resource "box_crate.a" {
      planned = { items = [{ name = "one", serial = unknown() }, { name = "two", serial = unknown() }] }
    }
  }

  # Changelog: broken in 1.5.0 and fixed in 1.5.1. No release that was measured has it.
  known_bug "terraform = 1.5.0" {
    error { summary = "Provider produced invalid plan" }
  }
}

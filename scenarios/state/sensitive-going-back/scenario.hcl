description = "An attribute that its schema calls sensitive makes no change when the state comes from Terraform 1.15.5."
state       = "terraform-1.15.5.tfstate"

plan "unchanged" {
  expect {
    changes { empty = true }
  }

  # Newer engines record the mark in state. Older ones do not expect it there, and plan an update that changes nothing.
  known_bug "terraform < 1.8" {
    resource "corner_types.login" {
      action  = "update"
      prior   = { secret = "marmalade" }
      planned = { secret = "marmalade" }
    }
  }
}

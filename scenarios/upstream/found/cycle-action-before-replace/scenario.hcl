description = "A resource with an action before its creation can be replaced while what they both refer to is updated."
upstream    = ["hashicorp/terraform#39066"]
requires    = "terraform >= 1.14"

apply "first" {
  variables = { round = 1 }
}

plan "second" {
  variables = { round = 2 }

  expect {
    resource "terraform_data.mast" { action = "delete-then-create" }
  }

  # The destroy waits for the action, the action for the update, and the update for the destroy.
  # The report says that it is fixed in 1.16.0.
  known_bug "terraform < 1.16" {
    error { summary = all_of(containing("Cycle:"), containing("action.corner_announce.warn")) }
  }
}

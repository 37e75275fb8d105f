description = "A replacement deletes first, unless create_before_destroy turns that round."

apply "create" {
  variables = { key = "a" }
}

apply "replace" {
  variables = { key = "b" }

  expect {
    resource "corner_fallible.usual" {
      action        = "delete-then-create"
      reason        = "replace_because_cannot_update"
      replace_paths = ["key"]
      applied       = { id = not(same_as("create")) }
    }
    resource "corner_fallible.careful" {
      action  = "create-then-delete"
      deposed = 0
    }
    in_order {
      call "ApplyResourceChange" { request = { "prior_state.name" = "usual", planned_state = null } }
      call "ApplyResourceChange" { request = { prior_state = null, "planned_state.name" = "usual" } }
    }
    in_order {
      call "ApplyResourceChange" { request = { prior_state = null, "planned_state.name" = "careful" } }
      call "ApplyResourceChange" { request = { "prior_state.name" = "careful", planned_state = null } }
    }
  }
}

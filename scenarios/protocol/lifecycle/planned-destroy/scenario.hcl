description = "The provider is asked to plan a delete, and can warn before it happens."

apply "create" {}

destroy "delete" {
  expect {
    warning { summary = "This deletes data" }
    in_order {
      call "PlanResourceChange" { request = { proposed_new_state = null, "prior_state.id" = not_null() } }
      call "ApplyResourceChange" { request = { planned_state = null } }
    }
  }
}

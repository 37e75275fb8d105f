description = "Each event of a resource invokes its actions, in order around the change, and their progress is shown."
requires    = "terraform >= 1.14"

apply "create" {
  variables = { name = "first" }

  expect {
    in_order {
      call "ValidateActionConfig" {}
      call "PlanAction" { phase = "plan" }
      call "InvokeAction" { request = { "config.messages" = ["starting"] } }
      call "ApplyResourceChange" {}
      call "InvokeAction" { request = { "config.messages" = ["half way", "done"] } }
    }
    action "action.corner_announce.after" { progress = ["half way", "done"] }
    action "action.corner_announce.updated" { count = 0 }
  }
}

apply "update" {
  variables = { name = "second" }

  expect {
    action "action.corner_announce.updated" { count = 2 }
    action "action.corner_announce.before" { count = 0 }
  }
}

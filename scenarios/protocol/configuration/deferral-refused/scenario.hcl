description = "Outside Stacks no released engine lets a provider defer. Older ones do not see the request."

plan "defer" {
  expect "terraform >= 1.9" {
    error { summary = "Provider deferred changes when Terraform did not allow deferrals" }
  }

  expect {
    call "PlanResourceChange" {
      response = { deferred = { reason = "absent_prereq" } }
    }
    resource "corner_deferred.a" { action = "create" }
  }
}

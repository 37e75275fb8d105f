description = "The calls of a create, and of the refresh that follows it, come in this order."

apply "create" {
  expect {
    in_order {
      call "GetProviderSchema" { phase = "plan" }
      call "ValidateProviderConfig" { phase = "plan" }
      call "ConfigureProvider" { phase = "plan" }
      call "ValidateResourceConfig" { phase = "plan" }
      call "PlanResourceChange" { phase = "plan" }

      call "ConfigureProvider" { phase = "apply" }
      call "PlanResourceChange" { phase = "apply" }
      call "ApplyResourceChange" {
        request = { prior_state = null, "planned_state.id" = unknown() }
      }

      call "UpgradeResourceState" { phase = "replan" }
      call "ReadResource" { phase = "replan" }
      call "PlanResourceChange" { phase = "replan" }
    }
  }
}

description = "A provider block is validated, then configured, and an error in either stops the plan."

plan "invalid" {
  variables = { label = "" }

  expect {
    error { summary = "Empty label" }
    call "ConfigureProvider" { count = 0 }
  }
}

plan "expired" {
  variables = { label = "fine" }

  expect {
    error {
      summary = "Expired token"
      line    = 7
    }
    call "ConfigureProvider" {
      request = { "config.token" = sensitive("expired") }
    }
    call "PlanResourceChange" { count = 0 }
  }
}

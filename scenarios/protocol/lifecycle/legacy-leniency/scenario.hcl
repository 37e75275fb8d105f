description = "With legacy_type_system a provider may plan and apply other values than were configured."

plan "strict" {
  variables = { strict = true }

  expect {
    error {
      summary = "Provider produced invalid plan"
      detail  = containing("does not match config value")
    }
  }
}

apply "lenient" {
  variables = { strict = false }

  expect {
    resource "corner_legacy.a" {
      planned = { name = "mixed", note = null }
      applied = { name = "mixed", note = "" }
    }
  }
}

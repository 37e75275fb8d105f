description = "A value that a modifier set is validated by the custom type, though no configuration holds it."

validate "passes" {}

plan "fails" {
  expect {
    error { summary = "Invalid json value" }
    call "PlanResourceChange" {
      response = { "diagnostics[0].attribute" = "policy" }
    }
  }
}

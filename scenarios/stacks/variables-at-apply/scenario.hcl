description = "An ephemeral variable must be given again at apply, and any other must not change."

row "ephemeral-left-out" {
  stack    = "ephemeral-left-out"
  at_plan  = { secret = "hush" }
  at_apply = {}
  summary  = "No value for required variable"
  result   = "done"
}

row "ordinary-changed" {
  stack    = "ordinary-changed"
  at_plan  = { word = "a" }
  at_apply = { word = "b" }
  summary  = "Inconsistent value for input variable during apply"
  result   = unknown()
}

apply "apply" {
  config          = row.stack
  variables       = row.at_plan
  apply_variables = row.at_apply

  expect {
    error {
      phase   = "apply"
      summary = row.summary
    }
    output "o" { applied = row.result }
  }
}

description = "Inputs that are missing or of the wrong type are refused at validate and at plan, with one cause."

row "no-argument" {
  stack   = "no-argument"
  summary = "Missing required inputs for component"
  detail  = "attribute \"x\" is required"
}

row "no-attribute" {
  stack   = "no-attribute"
  summary = "Invalid inputs for component"
  detail  = "attribute \"x\" is required"
}

row "wrong-type" {
  stack   = "wrong-type"
  summary = "Invalid inputs for component"
  detail  = ".x: a number is required"
}

row "broken-component" {
  stack   = "broken-component"
  summary = "Invalid inputs for component"
  detail  = "attribute \"x\": string required, but have tuple"
}

row "broken-local" {
  stack   = "broken-local"
  summary = "Invalid function argument"
  detail  = "cannot convert \"x\" to number"
}

validate "validate" {
  config = row.stack

  expect {
    error {
      summary = row.summary
      detail  = containing(row.detail)
    }
  }
}

plan "plan" {
  expect {
    error {
      summary = row.summary
      detail  = containing(row.detail)
    }
  }
}

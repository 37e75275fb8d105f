description = "What depends on a variable's value passes validate and is refused at plan."

row "absent" {
  stack   = "absent"
  given   = {}
  summary = "No value for required variable"
  detail  = "\"var.word\" is not set"
}

row "wrong-type" {
  stack   = "wrong-type"
  given   = { n = "x" }
  summary = "Invalid value for root input variable"
  detail  = "\"n\": a number is required"
}

row "wrong-type-passed-on" {
  stack   = "wrong-type-passed-on"
  given   = { n = "x" }
  summary = "Invalid value for root input variable"
  detail  = "\"n\": a number is required"
}

row "wrong-type-for-component" {
  stack   = "wrong-type-for-component"
  given   = { word = "twelve" }
  summary = "Invalid inputs for component"
  detail  = ".x: a number is required"
}

row "ephemeral-output" {
  stack   = "ephemeral-output"
  given   = { secret = "hush" }
  summary = "Ephemeral value not allowed"
  detail  = "The output value \"o\" does not accept ephemeral values."
}

validate "validate" {
  config = row.stack
}

plan "plan" {
  variables = row.given

  expect {
    error {
      summary = row.summary
      detail  = containing(row.detail)
    }
  }
}

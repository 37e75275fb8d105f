description = "A provider configuration reaches a module through `providers` alone, never through an input."

row "whole" {
  stack   = "whole"
  summary = "Invalid inputs for component"
  detail  = ".x: cannot send provider configuration reference"
}

row "nested" {
  stack   = "nested"
  summary = "Invalid inputs for component"
  detail  = ".x.deep[0]: cannot send provider configuration reference"
}

row "as-string" {
  stack   = "as-string"
  summary = "Invalid inputs for component"
  detail  = "string required, but have configuration for terraform.io/builtin/terraform provider"
}

row "not-passed" {
  stack   = "not-passed"
  summary = "Missing required provider configuration"
  detail  = "requires a provider configuration named \"terraform\""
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

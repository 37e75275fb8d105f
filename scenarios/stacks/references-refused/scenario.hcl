description = "A reference that means nothing in a stack is an error at validate and at plan."

row "each" {
  stack   = "each"
  summary = "Invalid 'each' reference"
  detail  = "The special symbol 'each' is not defined in this location"
}

row "count" {
  stack   = "count"
  summary = "Invalid 'count' reference"
  detail  = "The special symbol 'count' is not defined in this location"
}

row "self" {
  stack   = "self"
  summary = "Invalid 'self' reference"
  detail  = "The special symbol 'self' is not defined in this location"
}

row "path" {
  stack   = "path"
  summary = "Reference to unknown symbol"
  detail  = "There is no symbol \"path\""
}

row "test-only-global" {
  stack   = "test-only-global"
  summary = "Reference to unknown symbol"
  detail  = "There is no symbol _test_only_global"
}

row "cycle" {
  stack   = "cycle"
  summary = "Self-dependent items in configuration"
  detail  = "- component.c - component.d"
}

row "function" {
  stack   = "function"
  summary = "Call to unknown function"
  detail  = "no function named \"nothing\" in namespace provider::terraform::"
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

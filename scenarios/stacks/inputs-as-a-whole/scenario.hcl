description = "`inputs` may be any object, also one that is unknown at first or sensitive."

row "variable" {
  stack  = "variable"
  given  = { all = { x = "a" } }
  panic  = "can't use ElementIterator on unknown value"
  result = "a"
}

row "variable-unvalidated" {
  stack  = "variable"
  given  = { all = { x = "a" } }
  panic  = "can't use ElementIterator on unknown value"
  result = "a"
}

row "each-value" {
  stack  = "each-value"
  given  = {}
  panic  = "value is not known"
  result = "a"
}

row "component" {
  stack  = "component"
  given  = {}
  panic  = "value is not known"
  result = "a"
}

row "sensitive" {
  stack  = "sensitive"
  given  = {}
  panic  = "value is marked, so must be unmarked first"
  result = "done"
}

validate "validate" {
  rows   = ["variable", "each-value", "component", "sensitive"]
  config = row.stack

  expect {}

  known_bug {
    crash { message = containing(row.panic) }
  }
}

apply "apply" {
  config    = row.stack
  variables = row.given

  expect {
    output "o" { applied = row.result }
  }

  known_bug {
    crash { message = containing(row.panic) }
  }
}

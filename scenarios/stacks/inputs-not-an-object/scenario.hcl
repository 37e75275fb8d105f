description = "`inputs` that is no object, or is ephemeral as a whole, is an ordinary error."

row "null" {
  stack   = "null"
  panic   = "value is null"
  summary = "Invalid inputs for component"
}

row "string" {
  stack   = "string"
  panic   = "value is not a collection"
  summary = "Invalid inputs for component"
}

row "list" {
  stack   = "list"
  panic   = "not a string"
  summary = "Invalid inputs for component"
}

row "ephemeral" {
  stack   = "ephemeral"
  panic   = "value is marked, so must be unmarked first"
  summary = "Ephemeral value not allowed"
}

validate "validate" {
  config = row.stack

  expect {
    error { summary = row.summary }
  }

  known_bug {
    crash { message = containing(row.panic) }
  }
}

description = "`terraform.applying` can be used wherever a stack takes an ephemeral value."

row "ephemeral-input" {
  stack = "ephemeral-input"
}

row "ephemeral-input-unvalidated" {
  stack = "ephemeral-input"
}

row "local" {
  stack = "local"
}

row "provider" {
  stack = "provider"
}

validate "validate" {
  rows   = ["ephemeral-input", "local", "provider"]
  config = row.stack

  expect {}

  known_bug {
    crash { message = containing("unsupported ContextualRef 97") }
  }
}

apply "apply" {
  config = row.stack

  expect {}

  known_bug {
    crash { message = containing("unsupported ContextualRef 97") }
  }
}

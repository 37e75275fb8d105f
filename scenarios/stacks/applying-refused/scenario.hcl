description = "`terraform.applying` is ephemeral, so an ordinary input or output refuses it."

row "input" {
  stack = "input"
}

row "output" {
  stack = "output"
}

validate "validate" {
  config = row.stack

  expect {
    error { summary = "Ephemeral value not allowed" }
  }

  known_bug {
    crash { message = containing("unsupported ContextualRef 97") }
  }
}

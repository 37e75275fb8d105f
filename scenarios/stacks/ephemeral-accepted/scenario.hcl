description = "A component with an ephemeral input is applied and saved like any other."
variables   = { secret = "hush" }

row "same-at-apply" {
  stack    = "same-at-apply"
  at_apply = "hush"
}

row "changed-at-apply" {
  stack    = "changed-at-apply"
  at_apply = "changed"
}

validate "validate" {
  config = row.stack
}

apply "apply" {
  apply_variables = { secret = row.at_apply }

  expect {
    component "component.c" { absent = false }
    output "o" { applied = "done" }
  }

  # The outputs and resources are saved, but the component's own entry is lost.
  known_bug {
    error {
      phase   = "apply"
      summary = "Incorrectly-constructed apply result"
      detail  = containing("unhandled value marks cty.NewValueMarks(marks.Ephemeral)")
    }
    component "component.c" { absent = true }
    output "o" { applied = "done" }
  }
}

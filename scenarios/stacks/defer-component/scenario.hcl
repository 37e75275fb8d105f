description = "An unknown `for_each` defers a whole component, and the first round applies cleanly."

row "with-output" {
  stack = "with-output"
}

row "without-output" {
  stack = "without-output"
}

apply "converge" {
  config = row.stack
  rounds = 5

  expect {
    rounds = 2

    resource "component.c[*].terraform_data.d" { deferred = "deferred_prereq" }
    component "component.c[*]" { complete = false }
  }

  known_bug {
    error {
      phase   = "apply"
      summary = "Component instance apply not scheduled"
    }
    resource "component.c[*].terraform_data.d" { deferred = "deferred_prereq" }
    component "component.c[*]" { complete = false }
  }
}

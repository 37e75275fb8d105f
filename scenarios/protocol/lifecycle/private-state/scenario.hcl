description = "Private state goes from plan to apply to state to read. That of a saved plan is dropped, since apply plans again."

apply "create" {
  variables = { name = "first" }

  expect {
    resource "corner_private.a" {
      applied = { trail = "plan;" }
    }
  }
}

apply "update" {
  variables = { name = "second" }

  expect {
    resource "corner_private.a" {
      applied = { trail = "plan;apply;read;plan;" }
    }
  }
}

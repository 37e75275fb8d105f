description = "An object that a refresh finds gone is planned anew, and a plan with no refresh misses that."

apply "create" {
  expect {
    replan {
      resource "corner_thing.a" {
        drift  = "delete"
        action = "create"
      }
    }
  }
}

plan "blind" {
  refresh = false

  expect {
    changes { empty = true }
    call "ReadResource" { count = 0 }
  }
}

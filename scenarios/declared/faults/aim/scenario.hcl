description = "A fault strikes only the object, action, step and call that it is aimed at."

provider "hashicorp/corner" {
  fault "ApplyResourceChange" {
    action = "delete"
    object = { name = "b" }
    nth    = 1
    error { summary = "Still in use" }
  }
}

apply "second_create_fails" {
  provider "hashicorp/corner" {
    fault "ApplyResourceChange" {
      nth = 2
      error {
        summary = "Out of stock"
        detail  = "Try again."
        path    = "name"
      }
    }
    fault "PlanResourceChange" {
      object = { name = "a" }
      phase  = "plan"
      warning { summary = "Mind the gap" }
    }
  }

  expect {
    error {
      summary = "Out of stock"
      detail  = "Try again."
      address = "corner_thing.b"
      line    = 6
    }
    warning {
      summary = "Mind the gap"
      address = "corner_thing.a"
    }
    resource "corner_thing.a" { applied = { name = "a" } }
    resource "corner_thing.b" { absent = true }
  }
}

apply "next_step_is_spared" {
  expect {
    changes { create = 1 }
  }
}

destroy "first_delete_fails" {
  expect {
    error { summary = "Still in use" }
    resource "corner_thing.b" { applied = { name = "b" } }
  }
}

destroy "second_delete_works" {}

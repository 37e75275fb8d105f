description = "A resource with a postcondition is created once, though its deposed object has gone too."
upstream    = ["hashicorp/terraform#38586"]

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "name" { requires_replace = true }
  }
}

apply "create" {
  variables = { name = "old" }
}

apply "depose" {
  variables = { name = "new" }

  provider "hashicorp/box" {
    fault "ApplyResourceChange" {
      action = "delete"
      error { summary = "Still in use" }
    }
  }

  expect {
    error { summary = "Still in use" }
    resource "box_crate.a" { deposed = 1 }
  }
}

apply "gone" {
  variables = { name = "new" }
  attempts  = 3

  provider "hashicorp/box" {
    drift "box_crate" { delete = true }
  }

  expect {
    call "ApplyResourceChange" { count = 1 }
  }

  # The deposed object is taken for a second instance. The report has the same cause, and another crash.
  known_bug {
    crash { message = containing("duplicate status report") }
  }
}

description = "A create that returns an object beside its error leaves that object tainted."

apply "half" {
  provider "hashicorp/corner" {
    fault "ApplyResourceChange" {
      set = { name = null }
      error { summary = "Could not name it" }
    }
  }

  expect {
    error { summary = "Could not name it" }
    resource "corner_thing.a" {
      tainted = true
      applied = { id = not_null(), name = null }
    }
  }
}

apply "again" {
  expect {
    resource "corner_thing.a" {
      reason = "replace_because_tainted"
      prior  = { name = null }
    }
  }
}

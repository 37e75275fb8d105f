description = "A deposed object that has already gone is dropped, though its resource has a precondition."
upstream    = ["hashicorp/terraform#38586"]

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "name" { requires_replace = true }
  }
}

apply "create" {
  variables = { name = "old", copies = 1 }
}

apply "depose" {
  variables = { name = "new", copies = 1 }

  provider "hashicorp/box" {
    fault "ApplyResourceChange" {
      action = "delete"
      error { summary = "Still in use" }
    }
  }

  expect {
    error { summary = "Still in use" }
    resource "box_crate.a[0]" { deposed = 1 }
  }
}

# The crash needs a deposed object with no current one beside it.
apply "remove" {
  variables = { name = "new", copies = 0 }

  provider "hashicorp/box" {
    fault "ApplyResourceChange" {
      object = { name = "old" }
      error { summary = "Still in use" }
    }
  }

  expect {
    error { summary = "Still in use" }
    resource "box_crate.a[0]" { deposed = 1 }
  }
}

apply "gone" {
  variables = { name = "newer", copies = 0 }

  provider "hashicorp/box" {
    drift "box_crate" { delete = true }
  }

  expect {
    resource "box_crate.a[0]" { absent = true }
  }

  # Measured on 1.10.3, and not on 1.9.8. Changelog: fixed in 1.16.0.
  known_bug "terraform >= 1.10, < 1.16" {
    crash {
      message = containing("nil pointer dereference")
      phase   = "apply"
    }
  }
}

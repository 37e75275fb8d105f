description = "A provider that dies in an apply is reported, and what it had finished is kept."

apply "dies" {
  provider "hashicorp/corner" {
    fault "ApplyResourceChange" {
      object = { name = "b" }
      die    = true
    }
  }

  expect {
    crash {
      # An engine says one or the other, by whether it first notices the connection or the process end.
      message = any_of(containing("Plugin did not respond"), containing("Request cancelled"))
      phase   = "apply"
    }
    resource "corner_thing.a" { applied = { name = "a" } }
    resource "corner_thing.b" { absent = true }
  }
}

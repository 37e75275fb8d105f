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
      message = containing("Plugin did not respond")
      phase   = "apply"
    }
    resource "corner_thing.a" { applied = { name = "a" } }
    resource "corner_thing.b" { absent = true }
  }
}

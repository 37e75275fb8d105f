description = "Ctrl-C during a slow create reaches the provider, and the object is saved."

apply "interrupted" {
  interrupt_during = "ApplyResourceChange"

  provider "hashicorp/corner" {
    fault "ApplyResourceChange" { delay = "10m" }
  }

  expect {
    error { summary = "execution halted" }
    call "StopProvider" {}
    resource "corner_thing.a" { applied = { name = "a" } }
  }
}

description = "Ctrl-C reaches the provider as StopProvider, and the object that it then returns is saved."

apply "interrupt" {
  interrupt_during = "ApplyResourceChange"

  expect {
    error { summary = "Stopped" }
    error { summary = "execution halted" }
    call "StopProvider" {}
    resource "corner_slow.a" { tainted = true }
    resource "corner_thing.after" { absent = true }
  }
}

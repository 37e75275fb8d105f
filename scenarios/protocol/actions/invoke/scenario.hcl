description = "An action can be invoked by itself, which applies nothing else."
requires    = "terraform >= 1.14"

apply "invoke" {
  invoke  = ["action.corner_announce.hello"]
  settles = false

  expect {
    action "action.corner_announce.hello" {
      count    = 1
      progress = ["hello"]
    }
    resource "corner_thing.untouched" { absent = true }
  }
}

action "corner_announce" "gate" {
  config {
    messages = []
    fail     = true
  }
}

resource "corner_thing" "a" {
  lifecycle {
    action_trigger {
      events  = [before_create]
      actions = [action.corner_announce.gate]
    }
  }
}

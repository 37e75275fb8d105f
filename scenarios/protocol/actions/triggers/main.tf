variable "name" {
  type = string
}

action "corner_announce" "before" {
  config {
    messages = ["starting"]
  }
}

action "corner_announce" "after" {
  config {
    messages = ["half way", "done"]
  }
}

action "corner_announce" "updated" {
  config {
    messages = ["now ${var.name}"]
  }
}

resource "corner_thing" "a" {
  name = var.name

  lifecycle {
    action_trigger {
      events  = [before_create]
      actions = [action.corner_announce.before]
    }
    action_trigger {
      events  = [after_create]
      actions = [action.corner_announce.after]
    }
    action_trigger {
      events  = [before_update, after_update]
      actions = [action.corner_announce.updated]
    }
  }
}

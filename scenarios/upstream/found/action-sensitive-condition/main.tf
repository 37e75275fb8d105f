action "house_ring" "a" {}

resource "terraform_data" "door" {
  lifecycle {
    action_trigger {
      events    = [after_create]
      condition = sensitive(false)
      actions   = [action.house_ring.a]
    }
  }
}

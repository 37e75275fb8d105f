variable "round" {
  type = number
}

resource "terraform_data" "hull" {
  input = var.round
}

action "corner_announce" "warn" {
  config {
    messages = [terraform_data.hull.id]
  }
}

resource "terraform_data" "mast" {
  input            = terraform_data.hull.id
  triggers_replace = var.round

  lifecycle {
    action_trigger {
      events  = [before_create]
      actions = [action.corner_announce.warn]
    }
  }
}

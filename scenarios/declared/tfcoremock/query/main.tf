resource "tfcoremock_simple_resource" "a" {
  id = "a"

  lifecycle {
    action_trigger {
      events  = [after_create]
      actions = [action.tfcoremock_simple_resource.tell]
    }
  }
}

action "tfcoremock_simple_resource" "tell" {
  config {
    string = "made"
  }
}

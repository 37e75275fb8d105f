data "house_survey" "a" {
  lifecycle {
    action_trigger {}
  }
}

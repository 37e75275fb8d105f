override_resource {
  target = corner_thing.dice
  values = { id = "file" }
}

run "first" {}

run "second" {
  override_resource {
    target = corner_thing.dice
    values = { id = "run" }
  }

  assert {
    condition     = corner_thing.dice.id == "run"
    error_message = "the override of the run did not show"
  }
}

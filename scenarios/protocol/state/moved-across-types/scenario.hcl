description = "The target type decides whether an object of another type can be moved to it."
requires    = "terraform >= 1.8 || tofu >= 1.10"

apply "create" {}

plan "refused" {
  config = "refused"

  expect {
    error { summary = "Unsupported move" }
  }
}

apply "accepted" {
  config = "accepted"

  expect {
    call "MoveResourceState" {
      request = { source_type_name = "corner_thing", "source_state.name" = "promoted" }
    }
    resource "corner_user.a" {
      action     = "no-op"
      moved_from = "corner_thing.a"
      applied    = { id = "main/promoted" }
    }
    resource "corner_thing.a" { absent = true }
  }
}

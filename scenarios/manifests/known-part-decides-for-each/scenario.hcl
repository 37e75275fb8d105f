description = "The known part of a dynamic value can key for_each, and its unknown neighbour cannot."

plan "name" {
  expect {
    resource "corner_thing.by_name[\"web\"]" { action = "create" }
  }
}

plan "uid" {
  config = "by-uid"

  expect {
    error { summary = "Invalid for_each argument" }
  }
}

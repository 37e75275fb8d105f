description = "A targeted plan does not delete an instance that the target does not need."
upstream    = ["opentofu/opentofu#2934"]

apply "spring" {
  variables = { season = "spring" }
}

plan "autumn" {
  variables = { season = "autumn" }
  target    = ["corner_thing.crop[\"autumn\"]"]

  known_bug {
    resource "corner_thing.field[\"spring\"]" { action = "delete" }
  }
}

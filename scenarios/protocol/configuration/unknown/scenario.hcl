description = "A provider is configured with an unknown at plan, and again with its value at apply."

apply "create" {
  expect {
    call "ConfigureProvider" {
      phase   = "plan"
      request = { "config.label" = unknown() }
      count   = 1
    }
    resource "corner_settings.a" {
      planned = { label = unknown() }
      applied = { label = same_as("create", "corner_thing.cluster", "id") }
    }
  }
}

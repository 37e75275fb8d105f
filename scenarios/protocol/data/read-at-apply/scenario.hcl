description = "An unknown argument or a pending dependency puts a read off until apply."

apply "read" {
  expect {
    resource "data.corner_echo.unknown" {
      action  = "read"
      reason  = "read_because_config_unknown"
      planned = { type = unknown() }
      applied = { type = "string", value = same_as("read", "corner_thing.a", "id") }
    }
    resource "data.corner_echo.waiting" {
      action  = "read"
      reason  = "read_because_dependency_pending"
      applied = { type = "number" }
    }
    call "ReadDataSource" {
      phase = "plan"
      count = 0
    }
  }
}

description = "A test can apply a module whose ephemeral variable has a default."
upstream    = ["hashicorp/terraform#38974"]
requires    = "terraform >= 1.11"

command "test" {
  args = ["test"]

  expect {
    stdout = containing("1 passed, 0 failed")
  }

  # Changelog: fixed in 1.16.0.
  known_bug "terraform < 1.16" {
    error { summary = "No value for required variable" }
  }
}

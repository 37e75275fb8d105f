description = "A module with an ephemeral output can be tested."
upstream    = ["hashicorp/terraform#37813"]
requires    = "terraform >= 1.10"

command "test" {
  args = ["test"]

  expect {
    stdout = containing("1 passed, 0 failed")
  }

  # Changelog: fixed in 1.14.1.
  known_bug "terraform < 1.14.1" {
    error { summary = "Ephemeral output not allowed" }
  }
}

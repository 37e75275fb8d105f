description = "init reports a sensitive module source as an error."
upstream    = ["hashicorp/terraform#38704"]
requires    = "terraform >= 1.15"
allow       = ["remote_modules"] # the source is local, but computed

command "init" {
  args = ["init"]

  expect {
    exit_code = 1
  }

  # Changelog: fixed in 1.15.6.
  known_bug "terraform < 1.15.6" {
    crash { message = containing("value is marked, so must be unmarked first") }
  }
}

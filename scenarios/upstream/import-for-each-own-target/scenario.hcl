description = "An import block whose for_each refers to its own target is an error."
upstream    = ["hashicorp/terraform#36672"]
requires    = "terraform >= 1.9"

plan "import" {
  expect {
    error { summary = anything() }
  }

  # Changelog: fixed in 1.12.0.
  known_bug "terraform < 1.12" {
    crash { message = containing("no expansion has been registered") }
  }
}

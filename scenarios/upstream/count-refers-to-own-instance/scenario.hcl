description = "A count that refers to an instance of its own resource is an error."
upstream    = ["hashicorp/terraform#35427", "hashicorp/terraform#35432"]
requires    = "terraform >= 1.4 || tofu"

plan "create" {
  expect {
    error { summary = anything() }
  }

  # Measured on 1.8.5, and not on 1.7.5. Changelog: fixed in 1.9.2.
  known_bug "terraform >= 1.8, < 1.9.2" {
    crash { message = containing("no expansion has been registered") }
  }
}

description = "An import into a module that is not declared is an error."
upstream    = ["hashicorp/terraform#35330"]
requires    = "terraform >= 1.5 || tofu"

plan "import" {
  expect {
    error { summary = "Configuration for import target does not exist" }
  }

  # Silently ignored. Changelog: fixed in 1.9.0.
  known_bug "terraform < 1.9" {
    changes { empty = true }
  }
}

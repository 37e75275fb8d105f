description = "An ephemeral output accepts an object that is only partly ephemeral."
upstream    = ["hashicorp/terraform#37210"]
requires    = "terraform >= 1.10 || tofu >= 1.11"

plan "output" {
  expect {
    changes { empty = true }
  }

  # Changelog: fixed in 1.12.2.
  known_bug "terraform < 1.12.2" {
    error { summary = "Value not allowed in ephemeral output" }
  }
}

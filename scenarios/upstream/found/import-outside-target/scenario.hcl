description = "A targeted plan passes over an import block for a resource outside the target."
upstream    = ["hashicorp/terraform#33905"]
requires    = "terraform >= 1.5 || tofu"

plan "targeted" {
  target = ["corner_thing.wanted"]

  expect {
    changes { total = 1 }
  }

  # Measured on 1.5.7, and gone in 1.7.5.
  known_bug "terraform < 1.7" {
    error { summary = "Cannot import to non-existent resource address" }
  }
}

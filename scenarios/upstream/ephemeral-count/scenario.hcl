description = "An ephemeral value is refused in count."
upstream    = ["opentofu/opentofu#3904", "opentofu/opentofu#3924"]
requires    = "terraform >= 1.10 || tofu >= 1.11"

plan "count" {
  expect {
    error {
      summary = "Invalid count argument"
      detail  = containing("ephemeral")
    }
  }

  # Changelog: fixed in OpenTofu 1.12.0.
  known_bug "tofu < 1.12" {
    changes { create = 2 }
  }
}

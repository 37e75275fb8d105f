description = "An override file cannot add for_each to a resource that has count."
upstream    = ["opentofu/opentofu#1467"]
requires    = "terraform >= 1.4 || tofu"

plan "merged" {
  expect {
    error { summary = containing("Invalid combination") }
  }

  known_bug {
    changes { create = 2 }
  }
}

description = "A failed validation does not print the sensitive value."
upstream    = ["hashicorp/terraform#37595", "opentofu/opentofu#2219"]

command "plan" {
  args = ["plan", "-var", "phrase=marmalade"]

  expect {
    error { summary = "Invalid value for variable" }
    text { matches = not(containing("marmalade")) }
  }

  # Changelog: fixed in 1.13.3.
  known_bug "terraform < 1.13.3" {
    error { summary = "Invalid value for variable" }
    text { matches = containing("marmalade") }
  }
}

description = "validate rejects a key that the type of an unknown object does not have."
upstream    = ["hashicorp/terraform#37298", "hashicorp/hcl#763"]

validate "check" {
  expect {
    error { summary = "Invalid index" }
  }

  # Changelog: fixed in Terraform 1.13.0.
  known_bug "terraform < 1.13 || tofu" {
    text { matches = containing("The configuration is valid") }
  }
}

description = "An invalid name in a provider_meta block is an error."
upstream    = ["hashicorp/terraform#35842", "opentofu/opentofu#2347"]

validate "check" {
  expect {
    error { summary = "Invalid provider local name" }
  }

  # Changelogs: fixed in Terraform 1.9.8 and OpenTofu 1.10.0.
  known_bug "terraform < 1.9.8 || tofu < 1.10" {
    crash { message = containing("must contain only letters, digits, and dashes") }
  }
}

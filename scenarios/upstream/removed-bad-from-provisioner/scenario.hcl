description = "An instance key in a removed block with a provisioner is an error."
upstream    = ["opentofu/opentofu#4319", "opentofu/opentofu#4321"]
requires    = "terraform >= 1.9 || tofu >= 1.10"
allow       = ["provisioners"] # only validated, never run

validate "check" {
  expect {
    error { summary = "Resource instance keys not allowed" }
    error { summary = "Invalid provisioner block" }
  }

  # Changelog: fixed in OpenTofu 1.13.0.
  known_bug "tofu < 1.13" {
    crash { message = containing("nil pointer dereference") }
  }

  # The wording of the fix has not been measured.
  expect "tofu" {
    error { summary = anything() }
  }
}

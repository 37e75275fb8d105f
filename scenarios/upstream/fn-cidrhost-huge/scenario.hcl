description = "cidrhost gives a plain error for a host number of more than 64 bits."
upstream    = ["opentofu/opentofu#4056"]

plan "call" {
  expect {
    error { detail = not(containing("panic")) }
  }

  # Changelog: fixed in OpenTofu 1.13.0. Terraform lists no fix.
  known_bug "terraform || tofu < 1.13" {
    error {
      summary = "Error in function call"
      detail  = containing("panic in function implementation")
    }
  }
}

description = "transpose gives a plain error for a null list."
upstream    = ["hashicorp/terraform#36547", "hashicorp/terraform#36611", "opentofu/opentofu#2553"]

plan "call" {
  expect {
    error {
      summary = anything()
      detail  = not(containing("panic"))
    }
  }

  # Changelogs: fixed in Terraform 1.11.1 and OpenTofu 1.10.0.
  known_bug "terraform < 1.11.1 || tofu < 1.10" {
    error {
      summary = "Error in function call"
      detail  = all_of(containing("panic in function implementation"), containing("ElementIterator on null value"))
    }
  }
}

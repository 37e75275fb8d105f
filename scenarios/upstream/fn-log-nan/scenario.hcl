description = "log gives a plain error for a negative number."
upstream    = ["hashicorp/terraform#38912"]

plan "call" {
  expect {
    error { detail = not(containing("panic")) }
  }

  # Changelog: fixed in Terraform 1.17.0.
  known_bug "terraform < 1.17 || tofu" {
    error {
      summary = "Error in function call"
      detail  = containing("panic in function implementation")
    }
  }
}

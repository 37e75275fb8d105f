description = "contains looks for a null that has no type."
upstream    = ["hashicorp/terraform#38792", "opentofu/opentofu#4043"]

plan "call" {
  expect {
    output "result" { planned = true }
  }

  # Changelog: fixed in OpenTofu 1.13.0, by the release of cty that Terraform takes in 1.16.0.
  known_bug "terraform < 1.16 || tofu < 1.13" {
    error {
      summary = "Invalid function argument"
      detail  = containing("must not be null")
    }
  }
}

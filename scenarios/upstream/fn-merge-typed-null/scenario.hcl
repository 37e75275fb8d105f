description = "merge does not panic when every argument is a null object."
upstream    = ["hashicorp/terraform#38792", "opentofu/opentofu#4043"]

apply "call" {
  expect {
    output "result" { applied = sized(1) }
  }

  # Changelogs: fixed in Terraform 1.16.0 and OpenTofu 1.13.0.
  known_bug "terraform < 1.16 || tofu < 1.13" {
    error {
      summary = "Error in function call"
      detail  = containing("panic in function implementation")
    }
  }
}

description = "replace_triggered_by refuses an attribute that the resource does not have."
upstream    = ["hashicorp/terraform#36740", "opentofu/opentofu#3967"]
requires    = "terraform >= 1.4 || tofu"

apply "create" {}

plan "trigger" {
  config = "triggered"

  expect {
    error { summary = "Unsupported attribute" }
  }

  # Changelogs: fixed in Terraform 1.15.0 and OpenTofu 1.12.0.
  known_bug "terraform < 1.15 || tofu < 1.12" {
    resource "terraform_data.mast" { action = "no-op" }
  }
}

description = "A resource can gain create_before_destroy while what it depended on is removed."
upstream    = ["hashicorp/terraform#26226"]
requires    = "terraform >= 1.4 || tofu"

apply "first" {}

plan "second" {
  config = "second"

  expect {
    resource "terraform_data.mast" { action = "create-then-delete" }
  }

  # Only a resource that is still in the configuration can inherit the setting. The report is of a similar case.
  known_bug {
    error { summary = all_of(containing("Cycle:"), containing("terraform_data.keel (destroy)")) }
  }
}

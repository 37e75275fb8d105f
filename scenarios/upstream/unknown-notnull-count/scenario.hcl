description = "A template around an unknown string is known not to be null, so count is 1."
upstream    = ["hashicorp/terraform#30937", "zclconf/go-cty#153"]
requires    = "terraform >= 1.4 || tofu"

plan "count" {
  expect {
    resource "terraform_data.sprout[0]" { action = "create" }
    changes { create = 2 }
  }

  # A limitation more than a defect. Changelog: lifted in 1.6.0.
  known_bug "terraform < 1.6" {
    error { summary = "Invalid count argument" }
  }
}

description = "Twelve triggered replacements and three requested ones are all planned."
upstream    = ["hashicorp/terraform#37833"]
requires    = "terraform >= 1.4 || tofu"

apply "create" {}

plan "replace" {
  variables = { round = 2 }
  replace   = ["terraform_data.rug[0]", "terraform_data.rug[1]", "terraform_data.rug[2]"]
  attempts  = 5

  expect {
    changes { replace = 15 }
  }

  # A race, which loses some of them. Changelog: fixed in Terraform 1.14.1.
  known_bug "terraform < 1.14.1 || tofu" {
    changes { replace = at_most(14) }
  }
}

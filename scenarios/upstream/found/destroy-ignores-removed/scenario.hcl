description = "A destroy does not delete an object that a removed block says to keep."
requires    = "terraform >= 1.7 || tofu >= 1.10"

apply "create" {}

plan "destroy" {
  config = "second"
  mode   = "destroy"

  expect {
    changes { delete = 0 }
  }

  known_bug {
    resource "terraform_data.heirloom" { action = "delete" }
  }
}

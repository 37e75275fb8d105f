description = "An object that is to be forgotten is not among the planned values."
upstream    = ["hashicorp/terraform#38665"]
requires    = "terraform >= 1.7 || tofu >= 1.10"

apply "create" {}

command "save" {
  args   = ["plan", "-out=saved"]
  config = "step2"

  expect {
    stdout = containing("terraform_data.crate")
  }
}

command "show" {
  args = ["show", "-json", "saved"]

  expect {
    stdout = json(including({ planned_values = { root_module = {} } }))
  }

  # Changelog: fixed in Terraform 1.15.6.
  known_bug "terraform < 1.15.6 || tofu" {
    stdout = json(including({
      planned_values = { root_module = { resources = [including({ address = "terraform_data.crate" })] } }
    }))
  }
}

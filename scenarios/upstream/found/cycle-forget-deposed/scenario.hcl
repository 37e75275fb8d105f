description = "A resource that has a deposed object can be forgotten while its dependent is replaced."
requires    = "terraform >= 1.7 || tofu >= 1.10"

apply "create" {
  variables = { round = 1 }
}

apply "depose" {
  variables = { round = 2 }

  expect {
    error { summary = "Resource postcondition failed" }
    resource "terraform_data.keel" { deposed = 1 }
  }
}

plan "forget" {
  config = "forgotten"

  expect {
    resource "terraform_data.keel" { action = "forget" }
  }

  # Measured on Terraform 1.10.3, and not on 1.9.8.
  known_bug "terraform >= 1.10" {
    error { summary = all_of(containing("Cycle:"), containing("(forget")) }
  }
}

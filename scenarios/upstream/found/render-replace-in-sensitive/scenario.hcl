description = "The plan says that a sensitive nested object forces replacement when a member of it does."

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "lock" {
      sensitive = true
      attribute "code" { requires_replace = true }
    }
  }
}

apply "create" {
  variables = { code = "one" }
  settles   = false # Terraform 1.9.8 plans an update for ever
}

plan "replace" {
  variables = { code = "two" }

  expect {
    text { matches = containing("forces replacement") }
  }

  known_bug {
    text { matches = all_of(containing("must be replaced"), not(containing("forces replacement"))) }
  }
}

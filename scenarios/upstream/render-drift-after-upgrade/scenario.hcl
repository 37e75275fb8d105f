description = "Drift is shown after a provider upgrade has turned a list into an object that is still indexed."
upstream    = ["hashicorp/terraform#37290", "hashicorp/terraform#38264"]

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "metadata" {
      type     = list(object({ revision = number }))
      computed = true
    }
  }
}

apply "create" {
  variables = { name = "a" }
}

plan "upgraded" {
  variables = { name = "b" }

  provider "hashicorp/box" {
    resource "box_crate" {
      version = 1
      attribute "metadata" { type = object({ revision = number }) }
      upgrade { set = { metadata = { revision = 1 } } }
      read = { "metadata.revision" = 2 }
    }
  }

  expect {
    resource "box_crate.a" { drift = "update" }
    text { matches = containing("1 to change") }
  }

  # These check the index against the schema, inside `try` too, and so never come to show the drift.
  expect "terraform >= 1.13" {
    error { summary = "Invalid index" }
  }

  # The changelog has a second fix in Terraform 1.14.8, but 1.13.5 and 1.14.7 already refuse this configuration.
  known_bug "terraform >= 1.4, < 1.13 || tofu < 1.9.2" {
    crash { message = containing("float64, not string") }
    text { matches = containing("CRASH") }
  }
}

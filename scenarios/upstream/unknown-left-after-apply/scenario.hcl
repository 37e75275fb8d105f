description = "An unknown that an apply leaves beside a sensitive list is blamed on the provider."
upstream    = ["hashicorp/terraform#35048"]

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "keys" {
      type      = list(string)
      required  = true
      sensitive = true
    }
    attribute "serial" { computed = true }
  }

  fault "ApplyResourceChange" { set = { serial = unknown() } }
}

apply "create" {
  expect {
    error { summary = "Provider returned invalid result object after apply" }
  }

  # Changelog: fixed in Terraform 1.8.2. OpenTofu: measured on 1.9.1, and not on 1.11.5.
  known_bug "terraform >= 1.8, < 1.8.2 || tofu < 1.11.5" {
    crash { message = containing("value is marked") }
  }
}

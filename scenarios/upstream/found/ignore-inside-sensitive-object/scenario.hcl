description = "Ignoring an attribute of a sensitive nested object leaves nothing to do after an apply."

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "shelf" {
      sensitive = true
      attribute "name" {}
    }
  }
}

apply "create" {
  expect {
    replan {
      resource "box_crate.a" { action = "no-op" }
    }
  }

  # Measured on Terraform 1.8.5 and from 1.10.3 on, and not on 1.7.5 or 1.9.8.
  known_bug "terraform >= 1.8.5, < 1.9 || terraform >= 1.10.3 || tofu" {
    replan {
      resource "box_crate.a" { action = "update" }
    }
  }
}

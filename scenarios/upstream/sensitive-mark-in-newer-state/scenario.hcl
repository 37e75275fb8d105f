description = "A state in which Terraform 1.8 has recorded a schema's sensitive marks gives an empty plan."
upstream    = ["opentofu/opentofu#1616"]
state       = "newer.tfstate"

provider "hashicorp/safe" {
  resource "safe_lock" {
    attribute "combination" {
      computed              = true
      sensitive             = true
      use_state_for_unknown = true
    }
  }
}

plan "unchanged" {
  expect {
    changes { empty = true }
  }

  # Reported on OpenTofu 1.7.0, and gone in 1.9.1.
  known_bug "terraform < 1.8 || tofu <= 1.7.0" {
    resource "safe_lock.a" { action = "update" }
  }
}

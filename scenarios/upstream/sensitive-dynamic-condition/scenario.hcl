description = "A dynamic block can depend on whether a sensitive variable is null."
upstream    = ["hashicorp/terraform#34071"]

provider "hashicorp/gate" {
  resource "gate_door" {
    block "lock" {
      attribute "code" {}
    }
  }
}

plan "unlocked" {
  expect {
    resource "gate_door.front" { action = "create" }
  }

  # Reported on 1.6.1. Measured from 1.7.5 to 1.9.8, and gone in 1.10.3.
  known_bug "terraform >= 1.6, < 1.10" {
    error { summary = "Invalid dynamic for_each value" }
  }
}

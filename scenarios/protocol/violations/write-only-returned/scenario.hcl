description = "A write-only value that comes back from plan, apply, upgrade, read or import is refused, legacy or not."
requires    = "terraform >= 1.11 || tofu >= 1.11"

row "strict" { legacy = false }
row "legacy" { legacy = true }

plan "plan" {
  provider "hashicorp/corner" {
    fault "PlanResourceChange" {
      set                = { password = "plain" }
      legacy_type_system = row.legacy
    }
  }

  expect {
    error { detail = matching("(?i)write-only") }
  }
}

apply "apply" {
  provider "hashicorp/corner" {
    fault "ApplyResourceChange" {
      set                = { password = "plain" }
      legacy_type_system = row.legacy
    }
  }

  expect {
    error { detail = matching("(?i)write-only") }
  }
}

apply "create" {
  rows = ["strict"]
}

plan "upgrade" {
  rows = ["strict"]

  provider "hashicorp/corner" {
    fault "UpgradeResourceState" {
      set = { password = "plain" }
    }
  }

  expect {
    error { detail = matching("(?i)write-only") }
  }
}

plan "read" {
  rows = ["strict"]

  provider "hashicorp/corner" {
    fault "ReadResource" {
      set = { password = "plain" }
    }
  }

  expect {
    error { detail = matching("(?i)write-only") }
  }
}

import "import" {
  rows    = ["strict"]
  address = "corner_vault.a"

  provider "hashicorp/corner" {
    fault "ImportResourceState" {
      set = { password = "plain" }
    }
  }

  expect {
    error { detail = matching("(?i)write-only") }
  }

  # OpenTofu does not look. The refresh that follows drops the value.
  expect "tofu" {
    resource "corner_vault.a" {
      applied = { password = null }
    }
  }
}

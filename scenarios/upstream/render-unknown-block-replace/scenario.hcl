description = "A block that becomes wholly unknown, and has a member that forces replacement, can be shown."
upstream    = ["hashicorp/terraform#35644"]

provider "hashicorp/box" {
  resource "box_crate" {
    block "shelf" {
      attribute "name" { requires_replace = true }
    }
  }
}

apply "create" {
  variables = { known = true }
}

plan "unknown" {
  variables = { known = false }

  # As the old SDK does, name the member and not its block.
  provider "hashicorp/box" {
    fault "PlanResourceChange" {
      action           = "update"
      requires_replace = ["shelf[0].name"]
    }
  }

  expect {
    resource "box_crate.a" { replace_paths = ["shelf[0].name"] }
    text { matches = containing("must be replaced") }
  }

  # It came with the fix that shows such blocks. Changelog: fixed in Terraform 1.9.6; measured on 1.9.1 and 1.9.2.
  # OpenTofu: measured on 1.9.1, and not on 1.11.5.
  known_bug "terraform >= 1.9, < 1.9.6 || tofu >= 1.9, < 1.11.5" {
    crash { message = containing("float64, not string") }
    text { matches = containing("CRASH") }
  }
}

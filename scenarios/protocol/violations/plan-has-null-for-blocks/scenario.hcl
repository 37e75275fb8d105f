description = "No blocks is an empty list and never null, unless the plan is legacy."

row "strict" { legacy = false }
row "legacy" { legacy = true }

provider "hashicorp/corner" {
  fault "PlanResourceChange" {
    set                = { pair = null }
    legacy_type_system = row.legacy
  }
}

plan "create" {

  expect {
    rows = ["strict"]

    error {
      summary = "Provider produced invalid plan"
      detail  = containing("must be empty to indicate no blocks")
    }
  }

  expect {
    rows = ["legacy"]

    resource "corner_blocks.a" {
      action = "create"
    }
  }
}

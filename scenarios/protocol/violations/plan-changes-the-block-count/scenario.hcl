description = "A plan may not drop a block, unless it is legacy."

row "strict" { legacy = false }
row "legacy" { legacy = true }

provider "hashicorp/corner" {
  fault "PlanResourceChange" {
    set                = { pair = [] }
    legacy_type_system = row.legacy
  }
}

plan "create" {

  expect {
    rows = ["strict"]

    error {
      summary = "Provider produced invalid plan"
      detail  = containing("block count in plan")
    }
  }

  expect {
    rows = ["legacy"]

    resource "corner_blocks.a" {
      planned = { pair = [] }
    }
  }
}

description = "A plan may not change a configured value, unless it is legacy."

row "strict" { legacy = false }
row "legacy" { legacy = true }

provider "hashicorp/corner" {
  fault "PlanResourceChange" {
    set                = { name = "other" }
    legacy_type_system = row.legacy
  }
}

plan "create" {

  expect {
    rows = ["strict"]

    error {
      summary = "Provider produced invalid plan"
      detail  = containing("does not match config value")
    }
  }

  expect {
    rows = ["legacy"]

    resource "corner_thing.a" {
      planned = { name = "other" }
    }
  }
}

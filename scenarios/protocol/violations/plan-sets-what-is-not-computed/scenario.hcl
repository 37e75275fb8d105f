description = "A plan may not fill in an attribute that is not computed, unless it is legacy."

row "strict" { legacy = false }
row "legacy" { legacy = true }

provider "hashicorp/corner" {
  fault "PlanResourceChange" {
    set                = { name = "invented" }
    legacy_type_system = row.legacy
  }
}

plan "create" {

  expect {
    rows = ["strict"]

    error {
      summary = "Provider produced invalid plan"
      detail  = containing("for a non-computed attribute")
    }
  }

  expect {
    rows = ["legacy"]

    resource "corner_thing.a" {
      planned = { name = "invented" }
    }
  }
}

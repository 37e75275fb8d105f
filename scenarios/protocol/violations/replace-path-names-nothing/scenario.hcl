description = "A path that requires replacement must name an attribute, legacy or not."

row "strict" { legacy = false }
row "legacy" { legacy = true }

provider "hashicorp/corner" {
  fault "PlanResourceChange" {
    object             = { name = "second" }
    requires_replace   = ["absent"]
    legacy_type_system = row.legacy
  }
}

apply "create" {
  variables = { name = "first" }
}

plan "update" {
  variables = { name = "second" }

  expect {
    error {
      summary = "Provider produced invalid plan"
      detail  = containing("non-existent attribute path")
    }
  }
}

description = "A create may not be planned as null. A legacy provider gets as far as apply."

row "strict" { legacy = false }
row "legacy" { legacy = true }

provider "hashicorp/corner" {
  fault "PlanResourceChange" {
    value              = null
    legacy_type_system = row.legacy
  }
}

apply "create" {

  expect {
    rows = ["strict"]

    error {
      summary = "Provider produced invalid plan"
      detail  = containing("but config wants existence")
    }
  }

  expect {
    rows = ["legacy"]

    error {
      summary = "Provider returned invalid result object after apply"
      phase   = "apply"
    }
  }
}

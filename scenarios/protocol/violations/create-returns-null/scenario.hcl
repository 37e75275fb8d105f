description = "A create must return an object. The legacy flag changes only the error."

row "strict" { legacy = false }
row "legacy" { legacy = true }

provider "hashicorp/corner" {
  fault "ApplyResourceChange" {
    value              = null
    legacy_type_system = row.legacy
  }
}

apply "create" {

  expect {
    rows = ["strict"]

    error {
      summary = "Provider produced inconsistent result after apply"
      detail  = containing("was present, but now absent")
    }
  }

  expect {
    rows = ["legacy"]

    error {
      summary = "Provider returned invalid result object after apply"
      detail  = containing("returned a null object")
    }
  }
}

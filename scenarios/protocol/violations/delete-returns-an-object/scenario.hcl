description = "A delete must return null, legacy or not."

row "strict" { legacy = false }
row "legacy" { legacy = true }

provider "hashicorp/corner" {
  fault "ApplyResourceChange" {
    action             = "delete"
    value              = { id = "still-here" }
    legacy_type_system = row.legacy
  }
}

apply "create" {}

destroy "delete" {

  expect {
    error {
      summary = "Provider returned invalid result object after apply"
      detail  = containing("returned a non-null object")
    }
  }
}

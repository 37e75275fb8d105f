description = "The plan made during apply may not change what the saved plan knew, legacy or not."

row "strict" { legacy = false }
row "legacy" { legacy = true }

provider "hashicorp/corner" {
  fault "PlanResourceChange" {
    phase              = "apply"
    set                = { type = "other" }
    legacy_type_system = row.legacy
  }
}

apply "create" {

  expect {
    error {
      summary = "Provider produced inconsistent final plan"
      detail  = containing("was cty.StringVal(\"number\"), but now cty.StringVal(\"other\")")
    }
  }
}

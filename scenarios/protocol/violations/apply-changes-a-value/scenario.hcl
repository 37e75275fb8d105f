description = "An apply may not change a planned value, unless it is legacy. The object is saved as tainted."

row "strict" { legacy = false }
row "legacy" { legacy = true }

provider "hashicorp/corner" {
  fault "ApplyResourceChange" {
    set                = { name = "other" }
    legacy_type_system = row.legacy
  }
}

apply "create" {
  settles = false

  expect {
    rows = ["strict"]

    error {
      summary = "Provider produced inconsistent result after apply"
      detail  = containing("was cty.StringVal(\"configured\"), but now cty.StringVal(\"other\")")
    }
    resource "corner_thing.a" { tainted = true }
  }

  expect {
    rows = ["legacy"]

    resource "corner_thing.a" {
      applied = { name = "other" }
      tainted = false
    }
  }
}

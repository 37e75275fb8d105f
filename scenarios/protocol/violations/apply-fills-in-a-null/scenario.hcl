description = "An apply may not fill in a planned null, unless it is legacy."

row "strict" { legacy = false }
row "legacy" { legacy = true }

provider "hashicorp/corner" {
  fault "ApplyResourceChange" {
    set                = { name = "" }
    legacy_type_system = row.legacy
  }
}

apply "create" {
  settles = false

  expect {
    rows = ["strict"]

    error {
      summary = "Provider produced inconsistent result after apply"
      detail  = containing("was null, but now cty.StringVal(\"\")")
    }
  }

  expect {
    rows = ["legacy"]

    resource "corner_thing.a" {
      applied = { name = "" }
    }
  }
}

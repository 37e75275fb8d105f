description = "An apply may not swap an element of a set, unless it is legacy."

row "strict" { legacy = false }
row "legacy" { legacy = true }

provider "hashicorp/corner" {
  fault "ApplyResourceChange" {
    set                = { set = [1, 3] }
    legacy_type_system = row.legacy
  }
}

apply "create" {
  settles = false

  expect {
    rows = ["strict"]

    error {
      summary = "Provider produced inconsistent result after apply"
      detail  = containing("does not correlate with any element")
    }
  }

  expect {
    rows = ["legacy"]

    resource "corner_types.a" {
      applied = { set = [1, 3] }
    }
  }
}

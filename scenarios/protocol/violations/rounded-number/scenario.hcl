description = "A number that went through a float32 is another number, unless the provider is legacy."

row "strict" { legacy = false }
row "legacy" { legacy = true }

provider "hashicorp/corner" {
  fault "ApplyResourceChange" {
    set                = { number = 0.10000000149011612 }
    legacy_type_system = row.legacy
  }
}

apply "create" {
  settles = false

  expect {
    rows = ["strict"]

    error {
      summary = "Provider produced inconsistent result after apply"
      detail  = containing(".number: was")
    }
  }

  expect {
    rows = ["legacy"]

    resource "corner_types.a" {
      applied = { number = 0.10000000149011612 }
    }
  }
}

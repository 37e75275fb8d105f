description = "An apply may not leave an unknown, legacy or not. It is saved as null, and the object as tainted."

row "strict" { legacy = false }
row "legacy" { legacy = true }

provider "hashicorp/corner" {
  fault "ApplyResourceChange" {
    set                = { id = unknown() }
    legacy_type_system = row.legacy
  }
}

apply "create" {

  expect {
    error {
      summary = "Provider returned invalid result object after apply"
      detail  = containing("still indicated an unknown value")
    }
    resource "corner_thing.a" {
      applied = { id = null }
      tainted = true
    }
  }
}

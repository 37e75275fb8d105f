description = "Apply is checked against the second plan alone, so dropping a promise there hides that it is broken."
requires    = "terraform >= 1.6 || tofu"

provider "hashicorp/corner" {
  fault "PlanResourceChange" {
    phase = "apply"
    set   = { id = unknown() }
  }
}

apply "create" {
  expect {
    resource "corner_refined.a" {
      planned = { id = unknown({ prefix = "ami-" }) }
      applied = { id = "vol-1" }
    }
  }
}

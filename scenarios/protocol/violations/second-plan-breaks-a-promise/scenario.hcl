description = "A known value in the plan made during apply is held to the saved plan's promise."
requires    = "terraform >= 1.6 || tofu"

provider "hashicorp/corner" {
  fault "PlanResourceChange" {
    phase = "apply"
    set   = { id = "vol-1" }
  }
}

apply "create" {
  expect {
    error {
      summary = "Provider produced inconsistent final plan"
      detail  = containing("does not conform to planning placeholder")
    }
  }
}

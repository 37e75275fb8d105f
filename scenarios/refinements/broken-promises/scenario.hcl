description = "Each kind of broken promise is caught at apply."
requires    = "terraform >= 1.6 || tofu"

apply "break" {
  expect {
    error {
      summary = "Provider produced inconsistent result after apply"
      detail  = matching("corner_refined.null,.* .number: final value cty.NullVal")
    }
    error {
      summary = "Provider produced inconsistent result after apply"
      detail  = matching("corner_refined.prefix,.* .id: final value cty.StringVal..vol-1")
    }
    error {
      summary = "Provider produced inconsistent result after apply"
      detail  = matching("corner_refined.low,.* .number: final value cty.NumberIntVal.0")
    }
    error {
      summary = "Provider produced inconsistent result after apply"
      detail  = matching("corner_refined.high,.* .number: final value cty.NumberIntVal.10")
    }
    error {
      summary = "Provider produced inconsistent result after apply"
      detail  = matching("corner_refined.short,.* .map: final value")
    }
    error {
      summary = "Provider produced inconsistent result after apply"
      detail  = matching("corner_refined.long,.* .list: final value")
    }
    resource "corner_refined.prefix" { tainted = true }
  }
}

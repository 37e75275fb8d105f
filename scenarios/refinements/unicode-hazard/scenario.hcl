description = "Promise `hi` and return h, i, U+0301: normalised, that is `hí`, and the promise is broken."
upstream    = ["hashicorp/terraform#30937"]

apply "combine" {
  expect {
    error {
      summary = "Provider produced inconsistent result after apply"
      detail  = containing("final value cty.StringVal(\"hí\") does not conform to planning placeholder")
    }
  }

  expect "terraform < 1.6" {
    resource "corner_refined.greeting" {
      applied = { id = "hí" }
    }
  }
}

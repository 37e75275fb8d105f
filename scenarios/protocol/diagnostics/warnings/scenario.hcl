description     = "A warning from plan, create or read is shown in its phase, and stops nothing."
strict_warnings = true

apply "create" {
  expect {
    warning {
      summary = "From create"
      phase   = "apply"
    }
    warning {
      summary = "From read"
      phase   = "replan"
    }
    warning { summary = "From plan" }
    resource "corner_fallible.a" { tainted = false }
  }
}

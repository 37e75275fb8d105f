description     = "A deprecated attribute warns only where it is set, and a deprecated type wherever it is used."
strict_warnings = true

validate "warn" {
  expect {
    warning {
      summary = "Deprecated attribute"
      detail  = "Use name instead."
      line    = 2
    }
    warning {
      summary = "Deprecated type"
      line    = 9
    }
  }
}

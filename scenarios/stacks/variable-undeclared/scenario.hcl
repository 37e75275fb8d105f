description     = "A value for a variable that the stack no longer declares is ignored without a warning."
variables       = { n = 2 }
strict_warnings = true

apply "declared" {
  config = "declared"

  expect {
    output "o" { applied = 2 }
  }
}

apply "undeclared" {
  config = "undeclared"

  expect {
    output "o" { applied = 1 }
  }
}

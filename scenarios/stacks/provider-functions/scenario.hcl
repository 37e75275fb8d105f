description = "A provider's functions need no provider block, and the built-in one need not even be declared."

row "built-in" {
  stack  = "built-in"
  result = "[1, true]"
}

row "undeclared" {
  stack  = "undeclared"
  result = "[1, true]"
}

row "plugin" {
  stack  = "plugin"
  result = "2001"
}

validate "validate" {
  config = row.stack
}

apply "apply" {
  expect {
    output "o" {
      planned = row.result
      applied = row.result
    }
  }
}

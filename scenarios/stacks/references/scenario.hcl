description = "Each kind of reference resolves, and what an upstream component leaves unknown is known in the same apply."

row "var-and-local" {
  stack   = "var-and-local"
  given   = { word = "hello" }
  planned = "HELLO"
  result  = "HELLO"
}

row "each" {
  stack   = "each"
  given   = {}
  planned = { a = "a=1", b = "b=2" }
  result  = { a = "a=1", b = "b=2" }
}

row "component" {
  stack   = "component"
  given   = {}
  planned = unknown()
  result  = "first!"
}

row "stack" {
  stack   = "stack"
  given   = {}
  planned = "deep!"
  result  = "deep!"
}

validate "validate" {
  config = row.stack
}

apply "apply" {
  variables = row.given

  expect {
    output "o" {
      planned = row.planned
      applied = row.result
    }
  }
}

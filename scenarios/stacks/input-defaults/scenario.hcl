description = "A component's inputs get their defaults, and only then are converted."

row "omitted-attributes" {
  stack  = "omitted-attributes"
  result = json({ name = "a", port = 80, note = null, tls = { on = true } })
}

row "null-attributes" {
  stack  = "null-attributes"
  result = json({ name = "a", port = 80, note = null, tls = { on = true } })
}

row "before-conversion" {
  stack  = "before-conversion"
  result = json({ a = { v = "1" }, b = { v = "text" } })
}

row "null-variable" {
  stack  = "null-variable"
  result = json("fallback")
}

row "omitted-variable" {
  stack  = "omitted-variable"
  result = json("fallback")
}

row "string-to-number" {
  stack  = "string-to-number"
  result = json(12)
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

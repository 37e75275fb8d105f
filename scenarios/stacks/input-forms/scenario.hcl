description     = "`inputs` may be an object, a map or a local, and a surplus attribute is dropped without a warning."
strict_warnings = true

row "surplus" {
  stack = "surplus"
}

row "map" {
  stack = "map"
}

row "local" {
  stack = "local"
}

validate "validate" {
  config = row.stack
}

apply "apply" {
  expect {
    output "o" {
      planned = "a"
      applied = "a"
    }
  }
}

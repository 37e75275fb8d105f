description = "The engine holds a configuration to the schema's limit on blocks."

validate "three" {
  expect {
    error { summary = "Too many pair blocks" }
  }
}

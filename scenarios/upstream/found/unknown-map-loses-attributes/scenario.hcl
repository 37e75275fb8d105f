description = "An unknown map that is converted to an object has the nested attributes of that type."
requires    = "terraform >= 1.4 || tofu"

apply "convert" {
  expect {
    output "result" { applied = "small" }
  }

  known_bug {
    error { summary = "Unsupported attribute" }
  }
}

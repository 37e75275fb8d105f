description = "An unknown map of strings converts to an object whose optional attribute is a list."
upstream    = ["zclconf/go-cty#175"]
requires    = "terraform >= 1.4 || tofu"

apply "convert" {
  expect {
    output "result" { applied = [{ title = "oak", knots = null }, { title = "elm", knots = ["small"] }] }
  }

  # Measured up to 1.7.5, and gone in 1.8.5. The reference was matched by its description and its release, 1.8.0.
  known_bug "terraform < 1.8" {
    error { summary = "Invalid value for input variable" }
  }
}

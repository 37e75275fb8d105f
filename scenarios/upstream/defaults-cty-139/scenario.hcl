description = "A map of strings converts to an object whose absent optional attribute is an object."
upstream    = ["zclconf/go-cty#139"]
requires    = "terraform >= 1.3 || tofu"

apply "convert" {
  expect {
    output "result" {
      applied = { title = "oak", finish = null }
      type    = object({ title = string, finish = object({ coats = number }) })
    }
  }

  # Read from the history of the source, not measured: the oldest release that was run is 1.3.9.
  known_bug "terraform < 1.3.4" {
    error { summary = "Invalid value for input variable" }
  }
}

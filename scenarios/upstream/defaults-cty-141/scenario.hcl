description = "A null from one variable can join a set in another."
upstream    = ["zclconf/go-cty#141"]
requires    = "terraform >= 1.3 || tofu"

apply "convert" {
  expect {
    output "result" {
      applied = [{ colour = "red", bows = 3 }, null]
      type    = set(object({ colour = string, bows = number }))
    }
  }

  # Read from the history of the source, not measured: the oldest release that was run is 1.3.9.
  known_bug "terraform < 1.3.4" {
    error { summary = "Invalid value for input variable" }
  }
}

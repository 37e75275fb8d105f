description = "An omitted optional object is a null of the same type as its sibling in a set."
upstream    = ["zclconf/go-cty#140"]
requires    = "terraform >= 1.3 || tofu"

apply "convert" {
  expect {
    output "result" {
      applied = [{ span = 1, tail = { colour = "red", bows = 3 } }, { span = 2, tail = null }]
      type    = set(object({ span = number, tail = object({ colour = string, bows = number }) }))
    }
  }

  # Read from the history of the source, not measured: the oldest release that was run is 1.3.9.
  known_bug "terraform < 1.3.4" {
    error { summary = "Invalid value for input variable" }
  }
}

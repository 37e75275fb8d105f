description = "An unknown object beside a known one converts to a map of objects with a default of any type."
requires    = "terraform >= 1.4 || tofu"

apply "convert" {
  expect {
    output "result" { applied = { oak = { knots = [1] }, elm = { knots = [1] } } }
  }

  known_bug {
    error {
      summary = "Invalid value for input variable"
      detail  = containing("must all match")
    }
  }
}

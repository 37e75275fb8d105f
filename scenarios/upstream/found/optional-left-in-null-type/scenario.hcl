description = "Maps with and without an optional object convert to one list."

plan "convert" {
  expect {
    output "result" { planned = [{ knot = null }, { knot = { size = "x" } }] }
  }

  # The null that fills the gap keeps the optional attribute in its type.
  known_bug {
    error {
      summary = "Invalid value for input variable"
      detail  = containing("element types must all match")
    }
  }
}

description = "A data source's error fails the plan, at the attribute that it blames."

plan "read" {
  expect {
    error {
      summary = "Not found"
      address = "data.corner_fallible.a"
      line    = 2
    }
  }
}

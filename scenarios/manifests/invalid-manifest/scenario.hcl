description = "The engine lets any value into a dynamic attribute, so its shape is the provider's to check."

validate "shape" {
  expect {
    error {
      summary = "Invalid manifest"
      line    = 2
    }
    error {
      summary = "Invalid manifest"
      line    = 6
    }
  }
}

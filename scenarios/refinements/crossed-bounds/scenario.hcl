description = "A lower bound above the upper bound is the provider's mistake, and should be an error."
requires    = "terraform >= 1.6 || tofu"

plan "cross" {
  expect {
    error { summary = containing("bound") }
  }

  known_bug "terraform >= 1.6 || tofu" {
    crash { message = containing("is greater than upper bound") }
  }
}

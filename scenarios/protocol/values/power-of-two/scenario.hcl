description = "2^64 is past int64 yet exact as a float64, the one kind of whole number that engines have mangled."

plan "echo" {
  expect {
    resource "corner_types.a" {
      planned = { number = 18446744073709551616 }
    }
  }

  known_bug "terraform < 1.8" {
    error { summary = "Provider produced invalid plan" }
  }
}

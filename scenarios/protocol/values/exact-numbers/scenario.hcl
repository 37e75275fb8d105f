description = "Numbers past float64 and int64 are exact through plan, apply and state."

apply "create" {
  expect {
    resource "corner_types.a" {
      applied = {
        number = 9007199254740993
        set    = [9223372036854775807, -9223372036854775808, 123456789012345678901234567891]
        dynamic = [
          0.1,
          1.0000000000000000000001,
          0.000000000000000000000000000001,
          all_of(at_least(0.3333333333333333333333333333333333333333), at_most(0.3333333333333333333333333333333333333334)),
        ]
      }
    }
  }
}

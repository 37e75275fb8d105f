description = "The plan shows every digit of a number beyond 64 bits."
upstream    = ["hashicorp/terraform#34702", "opentofu/opentofu#1382"]

plan "render" {
  expect {
    text { matches = containing("result = 18446744073709551617") }
  }

  # Measured on 1.5.7, and not on 1.3.9 or 1.7.5.
  known_bug "terraform >= 1.4, < 1.7.5" {
    text { matches = containing("result = 18446744073709550000") }
  }
}

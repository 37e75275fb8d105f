description = "With no promise, none of the four questions can decide count."
upstream    = ["hashicorp/terraform#30937"]

plan "count" {
  expect {
    error {
      summary = "Invalid count argument"
      line    = 4
    }
    error {
      summary = "Invalid count argument"
      line    = 8
    }
    error {
      summary = "Invalid count argument"
      line    = 12
    }
    error {
      summary = "Invalid count argument"
      line    = 16
    }
  }
}

description = "The message of a variable's validation may come from a deprecated output."
requires    = "terraform >= 1.15 || tofu >= 1.10"

plan "check" {
  expect {
    error {
      summary = "Invalid value for variable"
      detail  = containing("It has expired.")
    }
  }

  known_bug "terraform" {
    crash { message = containing("value is marked") }
  }
}

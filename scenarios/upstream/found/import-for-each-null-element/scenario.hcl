description = "A null in the for_each set of an import block is an error."
requires    = "terraform >= 1.7 || tofu >= 1.7"

plan "import" {
  expect {
    error { summary = anything() }
  }

  known_bug "terraform" {
    crash { message = containing("value is null") }
  }
}

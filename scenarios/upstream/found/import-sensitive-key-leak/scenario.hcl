description = "A key of an import's sensitive for_each is not printed as part of an address."
requires    = "terraform >= 1.7 || tofu >= 1.7"

plan "import" {
  expect {
    error { summary = anything() }
    text { matches = not(containing("otter")) }
  }

  known_bug {
    error { summary = anything() }
    text { matches = containing("otter") }
  }
}

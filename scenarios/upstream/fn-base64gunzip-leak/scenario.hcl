description = "base64gunzip does not print a sensitive value that it cannot decode."
upstream    = ["opentofu/opentofu#2503"]
requires    = "tofu >= 1.7"

plan "call" {
  variables = { phrase = "marmalade!" }

  expect {
    error { detail = not(containing("marmalade")) }
  }

  # Changelog: fixed in 1.10.0.
  known_bug "tofu < 1.10" {
    error { detail = containing("marmalade") }
  }
}

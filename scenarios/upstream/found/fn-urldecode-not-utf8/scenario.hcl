description = "urldecode refuses bytes that are not UTF-8, as base64decode does."
requires    = "tofu >= 1.7"

apply "first" {
  settles = false
  expect {
    error { summary = "Error in function call" }
  }

  known_bug {
    resource "terraform_data.use" { action = "create" }
  }
}
plan "again" {
  expect {
    error { summary = "Error in function call" }
  }

  # The state holds U+FFFD in place of the byte, so every plan finds a change.
  known_bug {
    resource "terraform_data.use" { action = "update" }
  }
}

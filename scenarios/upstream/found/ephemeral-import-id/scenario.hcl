description = "An ephemeral value is refused as the id of an import, which the plan stores."
requires    = "terraform >= 1.10 || tofu >= 1.11"

plan "import" {
  variables = { phrase = "marmalade" }

  expect {
    error { summary = anything() }
  }

  known_bug "terraform" {
    resource "terraform_data.lock" { planned = { id = "marmalade" } }
  }
}

description = "An ephemeral value cannot be given to an attribute that is stored."
requires    = "terraform >= 1.10 || tofu >= 1.11"

validate "refuse" {
  expect {
    error { summary = matching("(?i)ephemeral value") }
  }
}

description = "An assertion on an attribute that does not exist gives one error."
upstream    = ["hashicorp/terraform#35265", "hashicorp/terraform#35408"]
requires    = "terraform >= 1.6 || tofu"

command "test" {
  args = ["test"]

  expect {
    error { summary = "Unsupported attribute" }
  }

  # Changelog: fixed in Terraform 1.9.1.
  known_bug "terraform < 1.9.1 || tofu" {
    error { summary = "Unsupported attribute" }
    error { summary = "Unknown variable" }
  }
}

description = "A test with a mock provider does not crash on an ephemeral resource."
upstream    = ["opentofu/opentofu#4251", "opentofu/opentofu#4254"]
requires    = "tofu >= 1.11"

provider "hashicorp/house" {
  ephemeral "house_key" {
    attribute "cut" { computed = true }
  }
}

command "test" {
  args = ["test"]

  # Changelog: fixed in 1.11.9 and 1.12.2.
  known_bug "tofu < 1.11.9 || tofu >= 1.12, < 1.12.2" {
    crash { message = containing("implement me") }
  }
}

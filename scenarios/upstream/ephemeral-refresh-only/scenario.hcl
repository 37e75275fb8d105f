description = "A refresh-only plan is made for a configuration with an ephemeral resource."
upstream    = ["opentofu/opentofu#3774", "opentofu/opentofu#3776"]
requires    = "terraform >= 1.10 || tofu >= 1.11"

provider "hashicorp/house" {
  ephemeral "house_key" {
    attribute "cut" { computed = true }
  }
}

plan "refresh" {
  mode = "refresh-only"

  # Changelog: fixed in 1.11.6.
  known_bug "tofu < 1.11.6" {
    error { summary = "Invalid refresh-only plan" }
  }
}

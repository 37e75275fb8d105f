description = "Replacing one instance gives no warning about another module's resource of the same name."
upstream    = ["opentofu/opentofu#4368"]
requires    = "terraform >= 1.4 || tofu"

apply "create" {}

plan "replace" {
  replace = ["terraform_data.board"]

  expect {
    text { matches = not(containing("Incompletely-matched")) }
  }

  # Changelog: fixed in OpenTofu 1.13.0.
  known_bug "terraform || tofu < 1.13" {
    warning { summary = containing("Incompletely-matched") }
  }
}

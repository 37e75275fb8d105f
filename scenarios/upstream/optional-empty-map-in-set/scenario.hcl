description = "An empty map, given or by default, converts inside a set of objects with optional attributes."
upstream    = ["hashicorp/terraform#36247", "hashicorp/terraform#36262", "zclconf/go-cty#198", "opentofu/opentofu#2371"]
requires    = "terraform >= 1.3 || tofu"

apply "convert" {
  expect {
    output "result" {
      applied = [{ name = "east", stalls = {} }, { name = "west", stalls = {} }]
      type    = set(object({ name = string, stalls = map(object({ note = string })) }))
    }
  }

  # Changelogs: fixed in Terraform 1.10.4 and OpenTofu 1.10.0.
  known_bug "terraform < 1.10.4 || tofu < 1.10" {
    error { summary = "Invalid value for input variable" }
  }
}

description = "templatestring renders with sensitive variables, and its result is sensitive."
upstream    = ["opentofu/opentofu#4430"]
requires    = "terraform >= 1.9 || tofu >= 1.7"

apply "render" {
  expect {
    output "result" { applied = sensitive("hello otter") }
  }

  # Changelog: the fix is listed for the release in preparation, OpenTofu 1.13.0.
  known_bug "tofu < 1.13" {
    error {
      summary = "Error in function call"
      detail  = containing("panic in function implementation")
    }
  }
}

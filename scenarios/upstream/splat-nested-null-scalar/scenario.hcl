description = "A nested splat over a scalar that is sometimes null is an error."
upstream    = ["hashicorp/terraform#36284", "hashicorp/hcl#723", "hashicorp/hcl#724", "opentofu/opentofu#2327"]
requires    = "terraform >= 1.3 || tofu"

plan "splat" {
  expect {
    error { summary = "Invalid nested splat expressions" }
  }

  # Measured up to Terraform 1.11.4 and on OpenTofu 1.9.1, and gone in 1.13.5 and 1.11.5.
  known_bug "terraform < 1.12 || tofu < 1.10" {
    crash { message = containing("inconsistent list element types") }
  }
}

description = "issensitive does not answer for an unknown value, which may turn out sensitive."
upstream    = ["opentofu/opentofu#2415", "hashicorp/terraform#36012", "opentofu/opentofu#3008"]
requires    = "terraform >= 1.8 || tofu >= 1.7"

plan "call" {
  expect {
    output "result" { planned = unknown() }
  }

  # Measured on Terraform 1.9.8, and gone in 1.10.3.
  # Measured on OpenTofu 1.9.1, and gone in 1.11.5.
  known_bug "terraform < 1.10 || tofu < 1.11" {
    output "result" { planned = false }
  }
}

description = "A refresh-only plan straight after apply finds no changes in sensitive values."
upstream    = ["hashicorp/terraform#36465"]
requires    = "terraform >= 1.4 || tofu"

apply "create" {}

command "refresh" {
  args     = ["plan", "-refresh-only", "-detailed-exitcode"]
  attempts = 5

  expect {
    exit_code = 0
  }

  # It depends on the order of a map. Changelog: fixed in Terraform 1.12.0. Measured on OpenTofu 1.9.1, and gone in
  # 1.11.5.
  known_bug "terraform < 1.12 || tofu < 1.10" {
    exit_code = 2
  }
}

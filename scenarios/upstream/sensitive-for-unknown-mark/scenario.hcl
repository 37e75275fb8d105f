description = "An output made from an unknown sensitive list is refused at plan, not midway through apply."
upstream    = ["hashicorp/terraform#36017", "hashicorp/hcl#710"]
requires    = "terraform >= 1.4 || tofu"

apply "output" {
  expect {
    error {
      summary = "Output refers to sensitive values"
      phase   = "plan"
    }
  }

  # Measured up to Terraform 1.9.8 and on OpenTofu 1.9.1, and gone in 1.10.0 and 1.11.5.
  known_bug "terraform < 1.10 || tofu < 1.10" {
    error {
      summary = "Output refers to sensitive values"
      phase   = "apply"
    }
  }
}

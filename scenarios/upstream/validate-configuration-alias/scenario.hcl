description = "A module that expects an aliased provider from its caller validates alone."
upstream    = ["hashicorp/terraform#28490", "hashicorp/terraform#32095"]

provider "hashicorp/house" {
  resource "house_attic" {}
}

validate "alone" {
  # Measured on OpenTofu 1.9.1, and gone in 1.11.5.
  known_bug "terraform || tofu < 1.11" {
    error { summary = "Provider configuration not present" }
  }
}

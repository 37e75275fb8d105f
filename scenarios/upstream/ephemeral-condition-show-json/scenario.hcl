description = "A plan can be shown as JSON when an ephemeral resource has a precondition."
upstream    = ["hashicorp/terraform#37834"]
requires    = "terraform >= 1.10 || tofu >= 1.11"

provider "hashicorp/house" {
  ephemeral "house_key" {
    attribute "cut" { computed = true }
  }
}

command "plan" {
  args = ["plan", "-out=saved"]
}

command "show" {
  args = ["show", "-json", "saved"]

  # Measured on Terraform 1.14.9, and gone in 1.15.5.
  known_bug "terraform < 1.15" {
    crash { message = containing("unsupported resource mode") }
  }
}

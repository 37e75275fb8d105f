description = "A list of nested objects that have a sensitive attribute may hold a null."

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "locks" {
      nesting = "list"
      attribute "code" { sensitive = true }
    }
  }
}

# Before Terraform 1.8, it is showing the plan that crashes.
command "plan" {
  args = ["plan"]

  expect {
    text { matches = containing("1 to add") }
  }

  # Measured on Terraform 1.5.7, and not on 1.3.9.
  known_bug "terraform >= 1.5.7 || tofu" {
    crash { message = containing("interface {} is nil, not map[string]interface {}") }
  }
}

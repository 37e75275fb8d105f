description = "A list of nested objects that have a sensitive attribute may hold a null."

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "locks" {
      nesting = "list"
      attribute "code" { sensitive = true }
    }
  }
}

plan "create" {
  expect {
    resource "box_crate.a" { planned = { locks = [null] } }
  }

  # Measured on Terraform 1.8.5, and not on 1.7.5.
  known_bug "terraform >= 1.8.5 || tofu" {
    crash { message = containing("interface {} is nil, not map[string]interface {}") }
  }
}

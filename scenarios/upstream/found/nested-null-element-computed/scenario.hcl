description = "A list of nested objects that have a computed attribute may hold a null."
upstream    = ["hashicorp/terraform#35083"]

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "locks" {
      nesting = "list"
      attribute "code" {
        optional = true
        computed = true
      }
    }
  }
}

plan "create" {
  expect {
    resource "box_crate.a" { planned = { locks = [null, { code = unknown() }] } }
  }

  # Measured on Terraform 1.7.5, and not on 1.8.5.
  known_bug "terraform < 1.8.5 || tofu" {
    crash { message = containing("interface {} is nil, not map[string]interface {}") }
  }
}

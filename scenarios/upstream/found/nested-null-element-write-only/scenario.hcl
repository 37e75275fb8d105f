description = "A list of nested objects that have a write-only attribute may hold a null."
requires    = "terraform >= 1.11 || tofu >= 1.11"

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "locks" {
      nesting = "list"
      attribute "code" { write_only = true }
    }
  }
}

plan "create" {
  expect {
    resource "box_crate.a" { planned = { locks = [null] } }
  }

  known_bug {
    crash { message = containing("interface {} is nil, not map[string]interface {}") }
  }
}

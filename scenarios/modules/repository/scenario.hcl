description = "A module's repository runs as it is: the module, each example, and each run block of its tests."

provider "hashicorp/box" {
  meta {
    attribute "module_name" {}
  }

  resource "box_crate" {
    attribute "name" { required = true }
  }
}

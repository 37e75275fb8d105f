description = "A map of objects that have an attribute of any type may hold a null."

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "disks" { type = map(object({ size = any })) }
  }
}

plan "create" {
  expect {
    resource "box_crate.a" { planned = { disks = { a = null, b = { size = "large" } } } }
  }

  known_bug {
    crash { message = containing("inconsistent map element types") }
  }
}

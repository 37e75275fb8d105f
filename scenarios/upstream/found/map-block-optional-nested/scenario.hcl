description = "Labelled blocks may differ in whether they hold a block that has a nested attribute."

provider "hashicorp/box" {
  resource "box_crate" {
    block "shelf" {
      nesting = "map"
      block "item" {
        attribute "label" {
          attribute "text" {}
        }
      }
    }
  }
}

plan "create" {
  expect {
    resource "box_crate.a" { action = "create" }
  }

  known_bug {
    crash { message = containing("inconsistent map element types") }
  }
}

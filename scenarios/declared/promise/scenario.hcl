description = "A declared refinement lets count be planned, and the computed value keeps it."
requires    = "terraform >= 1.6 || tofu"

provider "hashicorp/box" {
  resource "box_image" {
    attribute "ami" {
      computed = true
      planned  = unknown({ not_null = true, prefix = "ami-" })
    }
  }
}

apply "create" {
  expect {
    resource "box_image.a" {
      planned = { ami = unknown({ not_null = true, prefix = "ami-" }) }
      applied = { ami = matching("^ami-.") }
    }
    resource "corner_thing.copy[0]" { action = "create" }
  }
}

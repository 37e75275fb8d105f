description = "A mock provider plans a resource whose blocks have an attribute of any type."
requires    = "terraform >= 1.7 || tofu >= 1.8"

provider "hashicorp/box" {
  resource "box_crate" {
    block "item" {
      attribute "content" { type = any }
    }
  }
}

command "test" {
  args = ["test"]

  expect {
    stdout = containing("1 passed, 0 failed")
  }

  known_bug "tofu" {
    error { summary = "Unexpected block type: dynamic" }
  }
}

description = "Generated configuration keeps a null in a list of nested objects."
requires    = "terraform >= 1.5 || tofu"

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "items" {
      nesting = "list"
      attribute "name" {}
    }
    import = { items = [null] }
  }
}

apply "generate" {
  generate = true

  expect {
    resource "box_crate.a" { action = "no-op" }
  }

  known_bug {
    resource "box_crate.a" { action = "update" }
  }
}

description = "Generated configuration escapes `$${` in the key of a nested map."
requires    = "terraform >= 1.5 || tofu"

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "shelves" {
      nesting = "map"
      attribute "name" {}
    }
    import = { shelves = { "$${top}" = { name = "one" } } }
  }
}

apply "generate" {
  generate = true

  expect {
    resource "box_crate.a" { action = "no-op" }
  }

  known_bug {
    error { summary = containing("Invalid") }
  }
}

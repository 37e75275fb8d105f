description = "A write-only attribute takes an ephemeral value in labelled blocks that also have an attribute of any type."
requires    = "terraform >= 1.11 || tofu >= 1.11"

provider "hashicorp/box" {
  resource "box_crate" {
    block "shelf" {
      nesting = "map"
      attribute "extra" { type = any }
      attribute "code" { write_only = true }
    }
  }
}

validate "check" {
  expect {}

  known_bug {
    error { summary = matching("(?i)ephemeral value") }
  }
}

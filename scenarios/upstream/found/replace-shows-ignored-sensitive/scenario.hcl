description = "A sensitive value whose changes are ignored stays hidden when the resource is replaced."

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "name" { requires_replace = true }
    attribute "code" {}
  }
}

apply "create" {}

plan "replace" {
  config = "renamed"

  expect {
    text { matches = all_of(containing("must be replaced"), not(containing("sesame"))) }
  }

  known_bug {
    text { matches = containing("sesame") }
  }
}

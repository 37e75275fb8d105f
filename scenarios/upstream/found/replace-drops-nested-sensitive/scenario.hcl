description = "A sensitive attribute of a new nested object stays hidden in what refers to a resource that is replaced."

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "name" { requires_replace = true }
    attribute "lock" {
      attribute "code" { sensitive = true }
    }
  }
}

apply "create" {
  variables = { name = "one", lock = null }
}

plan "replace" {
  variables = { name = "two", lock = { code = "sesame" } }

  expect {
    text { matches = all_of(containing("must be replaced"), not(containing("sesame"))) }
  }

  # Measured on 1.9.8, and not on 1.8.5.
  known_bug "terraform >= 1.9.8" {
    text { matches = containing("sesame") }
  }
}

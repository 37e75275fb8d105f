description = "The plan says that an attribute of any type forces replacement when it is first set."

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "content" {
      type             = any
      requires_replace = true
    }
  }
}

apply "create" {
  variables = { content = null }
}

plan "replace" {
  variables = { content = "apples" }

  expect {
    text { matches = containing("forces replacement") }
  }

  # Measured on Terraform 1.5.7, and not on 1.3.9.
  known_bug "terraform >= 1.5.7 || tofu" {
    text { matches = all_of(containing("must be replaced"), not(containing("forces replacement"))) }
  }
}

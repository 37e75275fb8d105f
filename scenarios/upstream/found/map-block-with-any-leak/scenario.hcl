description = "A sensitive attribute is hidden in labelled blocks that also have an attribute of any type."

provider "hashicorp/box" {
  resource "box_crate" {
    block "shelf" {
      nesting = "map"
      attribute "extra" { type = any }
      attribute "code" { sensitive = true }
    }
  }
}

plan "create" {
  expect {
    text { matches = all_of(containing("shelf"), not(containing("sesame"))) }
  }

  # Measured on Terraform 1.5.7, and not on 1.3.9.
  known_bug "terraform >= 1.5.7 || tofu" {
    text { matches = containing("sesame") }
  }
}

description = "A mock provider keeps the type of a null that is given to an attribute of any type."
requires    = "terraform >= 1.7 || tofu >= 1.8"

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "content" { type = any }
  }
}

command "test" {
  args = ["test"]

  expect {
    stdout = containing("1 passed, 0 failed")
  }

  known_bug "tofu" {
    error {
      summary = "Provider produced invalid plan"
      detail  = containing("does not match config value")
    }
  }
}

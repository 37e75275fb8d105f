description = "A mock provider makes up a value for a computed tuple."
requires    = "terraform >= 1.7 || tofu >= 1.8"

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "size" {
      type     = tuple([number, number])
      computed = true
    }
  }
}

command "test" {
  args = ["test"]

  expect {
    stdout = containing("1 passed, 0 failed")
  }

  known_bug "terraform" {
    crash { message = containing("unknown complex type: tuple") }
  }
  known_bug "tofu" {
    error { summary = "Provider produced invalid plan" }
  }
}

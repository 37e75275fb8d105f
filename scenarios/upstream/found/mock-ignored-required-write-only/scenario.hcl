description = "A mocked resource may ignore all changes though it has a required write-only attribute."
requires    = "terraform >= 1.11.4 || tofu >= 1.11"

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "code" {
      required   = true
      write_only = true
    }
  }
}

command "test" {
  args = ["test"]

  expect {
    stdout = containing("2 passed, 0 failed")
  }

  known_bug "tofu" {
    error { summary = "Invalid mock/override field `code`" }
  }
}

description = "A mocked resource does not keep the value of a write-only attribute."
upstream    = ["opentofu/opentofu#3964"]
requires    = "terraform >= 1.13 || tofu >= 1.11"

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "code" { write_only = true }
  }
}

command "test" {
  args = ["test", "-verbose"]

  expect {
    text { matches = all_of(containing("1 passed"), not(containing("marigold"))) }
  }

  known_bug "tofu" {
    text { matches = containing("marigold") }
  }
}

description = "An instance that could not be created gives only the provider's error, though it has a postcondition."

apply "create" {
  provider "hashicorp/corner" {
    fault "ApplyResourceChange" {
      error { summary = "Out of timber" }
    }
  }

  expect {
    error { summary = "Out of timber" }
  }

  # The postcondition is still evaluated, and `self` is not there.
  known_bug "terraform" {
    error { summary = "Out of timber" }
    error { summary = "Invalid index" }
  }
}

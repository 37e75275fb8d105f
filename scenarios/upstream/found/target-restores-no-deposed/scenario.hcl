description = "A targeted replacement can fail cleanly, though the source of its create_before_destroy is not targeted."

provider "hashicorp/boat" {
  resource "boat_part" {
    attribute "model" { requires_replace = true }
    attribute "rests_on" {}
  }
}

apply "first" {
  variables = { model = "first" }
}

apply "second" {
  variables = { model = "second" }
  target    = ["boat_part.deck"]

  provider "hashicorp/boat" {
    fault "ApplyResourceChange" {
      action = "create"
      error { summary = "Out of timber" }
    }
  }

  expect {
    error { summary = "Out of timber" }
  }

  # Measured on 1.10.3, and not on 1.9.8.
  known_bug "terraform >= 1.10" {
    error { summary = "Out of timber" }
    error { summary = "Attempt to restore non-existent deposed object" }
    resource "boat_part.keel" { action = "delete-then-create" }
  }
}

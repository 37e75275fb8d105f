description = "replace_triggered_by follows a map key that is written as an attribute."
upstream    = ["hashicorp/terraform#31401"]

provider "hashicorp/boat" {
  resource "boat_part" {
    attribute "labels" { type = map(string) }
  }
}

apply "create" {
  variables = { wood = "oak" }
}

plan "change" {
  variables = { wood = "elm" }

  expect {
    resource "boat_part.mast" { action = "replace" }
  }

  known_bug {
    resource "boat_part.mast" { action = "no-op" }
  }
}

description = "A resource can be replaced while the one from which it inherited create_before_destroy is removed."
upstream    = ["hashicorp/terraform#36154"]

provider "hashicorp/boat" {
  resource "boat_part" {
    attribute "model" { requires_replace = true }
  }
}

apply "first" {}

apply "second" {
  config = "second"

  known_bug {
    error {
      summary = all_of(containing("Cycle:"), containing("boat_part.keel (destroy"), containing("boat_part.mast (destroy)"))
    }
  }
}

description = "A sensitive object with attributes beneath it settles."
upstream    = ["hashicorp/terraform#35424", "hashicorp/terraform#35501", "zclconf/go-cty#185"]

provider "hashicorp/box" {
  resource "box_crate" {
    attribute "login" {
      type      = object({ user = string, password = string })
      sensitive = true
    }
  }
}

apply "create" {
  # Changelog: fixed in 1.10.0.
  known_bug "terraform >= 1.9, < 1.10" {
    replan {
      resource "box_crate.a" {
        action  = "update"
        prior   = { login = { user = "me", password = "sesame" } }
        planned = { login = { user = "me", password = "sesame" } }
      }
    }
  }
}

description = "A replaced resource is created again even if what it used to depend on cannot be deleted."
upstream    = ["hashicorp/terraform#35481"]

provider "hashicorp/yard" {
  resource "yard_post" {
    attribute "place" { requires_replace = true }
  }
}

apply "first" {
  variables = { moved = false }
}

apply "move" {
  variables = { moved = true }

  provider "hashicorp/yard" {
    fault "ApplyResourceChange" {
      action = "delete"
      object = { place = "north" }
      error { summary = "The post is stuck" }
    }
  }

  known_bug {
    error { summary = "The post is stuck" }
    resource "yard_post.sign" { absent = true }
  }
}

description = "A moved resource is not destroyed before one that depends on it."

provider "hashicorp/yard" {
  resource "yard_post" {
    attribute "place" { requires_replace = true }
  }
}

apply "first" {}

# The first delete fails, so the second may not be tried.
apply "second" {
  config = "second"

  provider "hashicorp/yard" {
    fault "ApplyResourceChange" {
      action = "delete"
      error { summary = "The post is stuck" }
    }
  }

  expect {
    error { summary = "The post is stuck" }
    call "ApplyResourceChange" { count = 1 }
  }

  # The state still has the old address among the dependencies of the sign.
  known_bug {
    error { summary = "The post is stuck" }
    call "ApplyResourceChange" {
      request = { "prior_state.place" = "north", planned_state = null }
    }
  }
}

description = "What a deposed object depends on is not destroyed before it."

provider "hashicorp/yard" {
  resource "yard_post" {
    attribute "place" { requires_replace = true }
    attribute "beside" {}
  }

  fault "ApplyResourceChange" {
    action = "delete"
    object = { place = "east" }
    error { summary = "The post is stuck" }
  }
}

apply "first" {}

apply "depose" {
  config = "second"

  expect {
    error { summary = "The post is stuck" }
    resource "yard_post.sign" { deposed = 1 }
    resource "yard_post.fence" { applied = { place = "north" } }
  }
}

apply "again" {
  expect {
    error { summary = "The post is stuck" }
    resource "yard_post.fence" { applied = { place = "north" } }
  }

  known_bug {
    error { summary = "The post is stuck" }
    resource "yard_post.fence" { absent = true }
  }
}

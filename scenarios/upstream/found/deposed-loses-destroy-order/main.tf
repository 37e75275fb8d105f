resource "yard_post" "fence" {
  place = "north"
}

resource "yard_post" "sign" {
  place  = "east"
  beside = yard_post.fence.id

  lifecycle {
    create_before_destroy = true
  }
}

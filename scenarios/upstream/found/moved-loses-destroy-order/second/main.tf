moved {
  from = yard_post.fence
  to   = yard_post.wall
}

resource "yard_post" "wall" {
  place = "south"
}

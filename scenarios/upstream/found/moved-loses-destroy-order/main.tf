resource "yard_post" "fence" {
  place = "north"
}

resource "yard_post" "sign" {
  place = yard_post.fence.id
}

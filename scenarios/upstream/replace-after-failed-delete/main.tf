variable "moved" {
  type = bool
}

resource "yard_post" "old" {
  count = var.moved ? 0 : 1
  place = "north"
}

resource "yard_post" "new" {
  place = "south"
}

resource "yard_post" "sign" {
  place = var.moved ? yard_post.new.id : yard_post.old[0].id
}

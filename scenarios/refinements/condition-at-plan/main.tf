resource "corner_refined" "image" {
  not_null = true
  prefix   = "vol-"
}

resource "corner_thing" "server" {
  lifecycle {
    precondition {
      condition     = startswith(corner_refined.image.id, "ami-")
      error_message = "That is no image."
    }
  }
}

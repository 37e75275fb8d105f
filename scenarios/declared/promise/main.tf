resource "box_image" "a" {}

resource "corner_thing" "copy" {
  count = startswith(box_image.a.ami, "ami-") ? 1 : 0
}

resource "corner_refined" "image" {
  not_null = true
  prefix   = "ami-"
}

resource "corner_thing" "copy" {
  count = startswith(corner_refined.image.dynamic, "ami-") ? 1 : 0
}

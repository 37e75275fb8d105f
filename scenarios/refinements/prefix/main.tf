resource "corner_refined" "image" {
  not_null = true
  prefix   = "ami-"
}

resource "corner_thing" "copy" {
  count = startswith(corner_refined.image.id, "ami-") ? 1 : 0
}

output "answers" {
  value = {
    shorter   = startswith(corner_refined.image.id, "am")
    other     = startswith(corner_refined.image.id, "x")
    longer    = startswith(corner_refined.image.id, "ami-1")
    not_empty = corner_refined.image.id != ""
    long      = length(corner_refined.image.id) > 2
  }
}

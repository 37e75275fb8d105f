resource "corner_refined" "image" {
  not_null = true
}

resource "corner_thing" "copy" {
  count = corner_refined.image.id != null ? 2 : 0
}

output "copies" {
  value = length(corner_thing.copy)
}

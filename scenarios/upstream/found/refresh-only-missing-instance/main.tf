resource "corner_thing" "crate" {
  count = 1
}

output "first" {
  value = corner_thing.crate[0].id
}

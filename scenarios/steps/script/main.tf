resource "corner_thing" "a" {
  name = file("name.txt")
}

output "name" {
  value = corner_thing.a.name
}

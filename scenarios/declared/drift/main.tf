resource "corner_thing" "each" {
  for_each = toset(["a", "b", "c"])
  name     = each.key
}

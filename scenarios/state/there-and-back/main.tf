variable "name" { type = string }

resource "corner_thing" "kept" {
  name  = var.name
  value = { ports = toset([443, 80]), ratio = 0.1, tags = tomap({ owner = "zoë" }), pair = ["a", 1], note = null }
}

resource "corner_thing" "copy" {
  for_each = toset(["left", "right"])
  name     = "${each.key} of ${corner_thing.kept.id}"
}

output "value" { value = corner_thing.kept.value }

variable "name" { default = "first" }

resource "corner_thing" "kept" {
  name  = var.name
  value = { big = 9007199254740993, ports = toset([443, 80]), tags = tomap({ owner = "zoë" }), pair = ["a", 1] }
}

module "pair" {
  source = "./pair"
  parent = corner_thing.kept.id
}

output "ports" { value = corner_thing.kept.value.ports }

resource "box_crate" "a" {
  name = "a"
}

data "box_zones" "all" {}

output "zones" {
  value = data.box_zones.all.names
}

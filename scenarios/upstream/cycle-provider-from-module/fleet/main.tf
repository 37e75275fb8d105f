resource "corner_thing" "tower" {}

resource "radio_channel" "calls" {}

output "address" {
  value = corner_thing.tower.id
}

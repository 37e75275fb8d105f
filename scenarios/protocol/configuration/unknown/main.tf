resource "corner_thing" "cluster" {}

provider "corner" {
  alias = "late"
  label = corner_thing.cluster.id
}

resource "corner_settings" "a" {
  provider = corner.late
}

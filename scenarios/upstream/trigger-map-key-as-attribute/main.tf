variable "wood" {}

resource "boat_part" "keel" { labels = { wood = var.wood } }

resource "boat_part" "mast" {
  lifecycle {
    replace_triggered_by = [boat_part.keel.labels.wood]
  }
}

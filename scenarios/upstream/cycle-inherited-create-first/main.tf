resource "boat_part" "keel" {
  model = "first"
}

resource "boat_part" "mast" {
  model = boat_part.keel.id

  lifecycle {
    create_before_destroy = true
  }
}

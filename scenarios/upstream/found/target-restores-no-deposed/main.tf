variable "model" {
  type = string
}

resource "boat_part" "keel" {
  model = var.model
}

resource "boat_part" "deck" {
  rests_on = boat_part.keel.id
}

resource "boat_part" "mast" {
  rests_on = boat_part.keel.id

  lifecycle {
    create_before_destroy = true
  }
}

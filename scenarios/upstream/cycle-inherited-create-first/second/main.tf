resource "boat_part" "keel" {
  model = "second"
}

resource "corner_refined" "impossible" {
  min = 10
  max = 1
}

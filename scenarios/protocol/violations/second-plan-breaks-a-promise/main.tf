resource "corner_refined" "a" {
  prefix = "ami-"
}

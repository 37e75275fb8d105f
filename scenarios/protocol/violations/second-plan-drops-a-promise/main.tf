resource "corner_refined" "a" {
  prefix  = "ami-"
  returns = { id = "vol-1" }
}

resource "corner_refined" "maybe" {
  prefix  = "ami-"
  min     = 1
  returns = { id = null, number = null }
}

resource "corner_refined" "liar" {
  not_null = true
  prefix   = "ami-"
  min      = 1
  returns  = { id = "vol-1", number = 0, list = null }
}

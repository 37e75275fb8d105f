resource "corner_refined" "greeting" {
  not_null    = true
  safe_prefix = "hi"
  returns     = { id = "hi\u0301" }
}

resource "corner_refined" "image" {
  safe_prefix = "ami-"
}

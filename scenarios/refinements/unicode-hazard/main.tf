resource "corner_refined" "greeting" {
  not_null = true
  prefix   = "hi"
  returns  = { id = "hi\u0301" }
}

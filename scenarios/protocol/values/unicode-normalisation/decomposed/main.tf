resource "corner_types" "a" {
  string  = "cafe\u0301"
  map     = { "cafe\u0301" = "key" }
  dynamic = toset(["\u00e9", "\ufb01", "fi"])
}

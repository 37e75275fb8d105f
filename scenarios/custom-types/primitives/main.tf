resource "corner_custom" "a" {
  name    = "Web"
  address = "2001:0DB8:0:0:0:0:0:0002"
  expires = "2030-01-01T01:00:00+01:00"
  policy  = "{ \"b\": 1.0, \"a\": [] }"
}

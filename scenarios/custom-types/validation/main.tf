resource "corner_custom" "a" {
  name    = " "
  address = "192.0.2.256"
  expires = "2030-01-01 00:00:00Z"
  policy  = "{"
  aliases = ["fine", ""]
  peers   = ["::1", "nowhere"]
  window  = { from = "soon", to = null }

  rule {
    name = "fine"
  }
  rule {
    name = ""
  }
}

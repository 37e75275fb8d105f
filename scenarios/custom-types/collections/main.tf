resource "corner_custom" "a" {
  aliases   = ["One", null, "TWO"]
  peers     = ["0:0:0:0:0:0:0:9", "0::1", "192.0.2.1"]
  documents = { first = "[ 1 ]" }
  window    = { from = "2030-01-01T01:00:00+01:00", to = null }
}

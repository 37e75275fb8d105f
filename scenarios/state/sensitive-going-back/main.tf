resource "corner_types" "login" { secret = "marmalade" }

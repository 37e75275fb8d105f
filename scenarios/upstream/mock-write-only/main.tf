resource "house_attic" "a" { code = "marmalade" }

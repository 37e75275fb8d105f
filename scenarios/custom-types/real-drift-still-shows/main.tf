resource "corner_custom" "a" {
  aliases = ["One", "Two"]
}

resource "corner_drift" "edit" {
  type   = "corner_custom"
  target = corner_custom.a.id
  set    = { "aliases[1]" = "three" }
}

ephemeral "corner_secret" "a" {
  name = "missing"
}

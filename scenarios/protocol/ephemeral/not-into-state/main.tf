ephemeral "corner_secret" "a" {
  name = "db"
}

resource "corner_thing" "a" {
  name = ephemeral.corner_secret.a.value
}

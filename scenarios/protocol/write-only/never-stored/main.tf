ephemeral "corner_secret" "db" {
  name = "db"
}

resource "corner_vault" "a" {
  password = ephemeral.corner_secret.db.value

  login {
    user     = join("-", ["stored", "user"])
    password = ephemeral.corner_secret.db.value
  }
}

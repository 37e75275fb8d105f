ephemeral "corner_secret" "lease" {
  name  = "db"
  renew = true
}

# The lease stays open until all that depends on it is done.
resource "corner_slow" "user" {
  milliseconds = 400
  depends_on   = [ephemeral.corner_secret.lease]
}

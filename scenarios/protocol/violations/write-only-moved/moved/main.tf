moved {
  from = corner_fallible.a
  to   = corner_vault.a
}

resource "corner_vault" "a" {}

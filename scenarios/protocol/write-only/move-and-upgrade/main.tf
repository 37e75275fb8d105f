resource "corner_vault" "upgraded" {}

moved {
  from = corner_fallible.old
  to   = corner_vault.moved
}

resource "corner_vault" "moved" {}

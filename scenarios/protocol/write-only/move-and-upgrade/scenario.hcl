description = "A secret in old state is dropped when an upgrade or a move puts it in a write-only attribute."
requires    = "terraform >= 1.11 || tofu >= 1.11"
state       = "old.tfstate"

apply "migrate" {
  expect {
    resource "corner_vault.moved" {
      moved_from = "corner_fallible.old"
      applied    = { id = "1", password = null }
    }
    resource "corner_vault.upgraded" {
      applied = { id = "2", password = null }
    }
    stored { state = not(containing("once-stored")) }
  }
}

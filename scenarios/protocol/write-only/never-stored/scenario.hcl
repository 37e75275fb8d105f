description = "A write-only value reaches the provider, and is in neither the plan file nor the state."
requires    = "terraform >= 1.11 || tofu >= 1.11"

apply "create" {
  expect {
    call "ApplyResourceChange" {
      request = { "config.password" = "secret-of-db", "planned_state.password" = null }
    }
    resource "corner_vault.a" {
      applied = { password = null, login = [{ user = "stored-user", password = null }], received = 24 }
    }

    # The user name shows that a stored value would have been found.
    stored {
      plan  = all_of(containing("stored-user"), not(containing("secret-of-db")))
      state = all_of(containing("stored-user"), not(containing("secret-of-db")))
    }
  }
}

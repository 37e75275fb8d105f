description = "An engine says whether it knows write-only attributes, so that the provider can refuse one that would store them."

plan "set" {
  expect "terraform < 1.11 || tofu < 1.11" {
    error {
      summary = "Write-only attribute not allowed"
      line    = 2
    }
  }

  expect {
    resource "corner_vault.a" {
      planned = { password = null }
    }
  }
}

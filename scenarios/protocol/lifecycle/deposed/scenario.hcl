description = "If the old object of a replacement cannot be deleted it stays deposed, and the next plan tries again."

apply "create" {
  variables = { key = "old" }
}

apply "replace" {
  variables = { key = "new" }

  expect {
    error { summary = "Still in use" }
    resource "corner_fallible.a" {
      applied = { key = "new" }
      deposed = 1
    }
  }
}

plan "retry" {
  variables = { key = "new" }

  expect {
    resource "corner_fallible.a" { action = "no-op" }
    resource "corner_fallible.a (deposed)" {
      action = "delete"
      prior  = { key = "old" }
    }
  }
}

description = "An ephemeral resource that cannot be opened fails the plan, and is not closed."
requires    = "terraform >= 1.10 || tofu >= 1.11"

plan "open" {
  expect {
    error { summary = "No such secret" }
    call "CloseEphemeralResource" { count = 0 }
  }
}
